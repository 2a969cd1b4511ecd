package timing

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"time"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/suite"
)

// A Remote says how another process solves a row, and so lets another build or language take turns.
//
// The process reads lines of four numbers: Index, and the first case, the end and the repeats
// of a span. It answers each with a line of the nanoseconds that this took, and the span's answers.
// It must be pinned to the same CPU as this one, or the readings of contention are of another core.
// The row must not allocate: what that costs depends on the heap of the process.
type Remote struct {
	*Process
	Index   int             // of the row, among those that the process solves
	Setting benchfmt.Config // that tells its results from this process's
}

// A Process is a running program that solves rows.
type Process struct {
	cmd      *exec.Cmd
	requests *os.File
	replies  *os.File
	reader   *bufio.Reader
	numbers  []int // of the latest reply
}

// Start starts a process, which the caller must Close.
func Start(cmd *exec.Cmd) (*Process, error) {
	stdin, requests, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdin.Close()
	replies, stdout, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, requests.Close())
	}
	defer stdout.Close()
	cmd.Stdin, cmd.Stdout = stdin, stdout
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(err, requests.Close(), replies.Close())
	}
	const longestReply = 1 << 16
	return &Process{cmd: cmd, requests: requests, replies: replies, reader: bufio.NewReaderSize(blocking(replies), longestReply)}, nil
}

// Close ends the process's input, and waits for it to exit.
func (p *Process) Close() error {
	return errors.Join(p.requests.Close(), p.cmd.Wait(), p.replies.Close())
}

// A remote is a solver in another process.
type remote struct {
	*Remote
	row suite.Row
}

func (r remote) solve(s span) (cost, error) {
	_, writeErr := fmt.Fprintln(blocking(r.requests), r.Index, s.first, s.end, s.repeats)
	line, readErr := r.reader.ReadSlice('\n')
	if err := cmp.Or(writeErr, readErr); err != nil {
		return cost{}, fmt.Errorf("%s does not answer for %s: %w", r.cmd.Path, r.row, err)
	}
	numbers, err := r.parse(line)
	if err != nil || len(numbers) != 1+s.end-s.first {
		return cost{}, fmt.Errorf("%s gives %.40q, and not a time and %d answers", r.cmd.Path, line, s.end-s.first)
	}
	return cost{time: time.Duration(numbers[0])}, r.row.CheckAnswers(numbers[1:], s.first)
}

// parse reuses its result. Garbage would start collections in other rows' turns.
func (p *Process) parse(line []byte) ([]int, error) {
	p.numbers = p.numbers[:0]
	for field := range bytes.FieldsSeq(line) {
		n, err := strconv.Atoi(string(field))
		if err != nil {
			return nil, err
		}
		p.numbers = append(p.numbers, n)
	}
	return p.numbers, nil
}

// Serve is the other end of a Remote, for rows.
func Serve(rows []suite.Row, requests, replies *os.File) error {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	solvers := make([]*local, len(rows))
	for i, row := range rows {
		var err error
		if solvers[i], err = newLocal(row); err != nil {
			return err
		}
	}

	var reply []byte
	for reader := bufio.NewReader(blocking(requests)); ; {
		var index int
		var s span
		if _, err := fmt.Fscanln(reader, &index, &s.first, &s.end, &s.repeats); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		reply = strconv.AppendInt(reply[:0], int64(solvers[index].time(s).time), 10)
		answers := solvers[index].Answers()[s.first:s.end]
		for _, answer := range answers {
			reply = strconv.AppendInt(append(reply, ' '), int64(answer), 10)
		}
		clear(answers)
		reply = append(reply, '\n')
		if _, err := blocking(replies).Write(reply); err != nil {
			return err
		}
	}
}
