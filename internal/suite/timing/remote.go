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

// A Remote describes a row that another process solves, so that another build or language
// can be interleaved with the rows of this process.
//
// A request is a line of four numbers: Index, and the first case, end and repeats of a span.
// The reply is a line with the elapsed nanoseconds, followed by the span's answers.
//
// The process must be pinned to the same CPU as this one, or the contention readings would be of another core.
// The row must not allocate, because the cost of allocating depends on the heap of the process.
type Remote struct {
	*Process
	Index   int             // the row's index among those that the process solves
	Setting benchfmt.Config // distinguishes its results from those of this process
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
	cmd.Stdin = stdin
	cmd.Stdout = stdout
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(err, requests.Close(), replies.Close())
	}
	const maxReplySize = 1 << 16
	reader := bufio.NewReaderSize(blocking(replies), maxReplySize)
	return &Process{cmd: cmd, requests: requests, replies: replies, reader: reader}, nil
}

// Close closes the process's input, and waits for it to exit.
func (p *Process) Close() error {
	return errors.Join(p.requests.Close(), p.cmd.Wait(), p.replies.Close())
}

// A remoteSolver is a solver in another process.
type remoteSolver struct {
	*Remote
	row suite.Row
}

func (r remoteSolver) solve(s span) (cost, error) {
	_, writeErr := fmt.Fprintln(blocking(r.requests), r.Index, s.first, s.end, s.repeats)
	line, readErr := r.reader.ReadSlice('\n')
	if err := cmp.Or(writeErr, readErr); err != nil {
		return cost{}, fmt.Errorf("%s does not answer for %s: %w", r.cmd.Path, r.row, err)
	}
	numbers, err := r.parse(line)
	if err != nil || len(numbers) != 1+s.end-s.first {
		return cost{}, fmt.Errorf("%s replied %.40q, want a time and %d answers", r.cmd.Path, line, s.end-s.first)
	}
	elapsed := time.Duration(numbers[0])
	answers := numbers[1:]
	return cost{time: elapsed}, r.row.CheckAnswers(answers, s.first)
}

// parse returns the numbers in line. It reuses the returned slice, because
// allocating would trigger collections during other rows' bursts.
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

// Serve answers the requests of a Remote for rows, until requests is closed.
func Serve(rows []suite.Row, requests, replies *os.File) error {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	solvers := make([]*localSolver, len(rows))
	for i, row := range rows {
		l, err := newLocalSolver(row)
		if err != nil {
			return err
		}
		solvers[i] = l
	}

	var reply []byte
	reader := bufio.NewReader(blocking(requests))
	for {
		var index int
		var s span
		_, err := fmt.Fscanln(reader, &index, &s.first, &s.end, &s.repeats)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		elapsed := solvers[index].measure(s).time
		answers := solvers[index].Answers()[s.first:s.end]

		reply = strconv.AppendInt(reply[:0], int64(elapsed), 10)
		for _, answer := range answers {
			reply = append(reply, ' ')
			reply = strconv.AppendInt(reply, int64(answer), 10)
		}
		clear(answers)
		reply = append(reply, '\n')
		if _, err := blocking(replies).Write(reply); err != nil {
			return err
		}
	}
}
