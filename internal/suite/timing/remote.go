package timing

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"
	"time"

	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/burst"
)

// A remoteSolver is a program in another language, which solves one row.
//
// A request is a line of three numbers: the first case, end and repeats of a span.
// The reply is a line with the elapsed nanoseconds, followed by the span's answers.
//
// The process must be pinned to the same CPU as this one, or the contention readings would be of another core.
type remoteSolver struct {
	*Process
	row     suite.Row
	numbers []int // of the latest reply
}

func (r *remoteSolver) Solve(s burst.Span) (burst.Cost, error) {
	_, writeErr := fmt.Fprintln(blocking(r.requests), s.First, s.End, s.Repeats)
	line, readErr := r.reader.ReadSlice('\n')
	if err := cmp.Or(writeErr, readErr); err != nil {
		return burst.Cost{}, fmt.Errorf("%s does not answer for %s: %w", r.cmd.Path, r.row, err)
	}
	if err := r.parse(line); err != nil || len(r.numbers) != 1+s.End-s.First {
		return burst.Cost{}, fmt.Errorf("%s replied %.40q, want a time and %d answers", r.cmd.Path, line, s.End-s.First)
	}
	elapsed, answers := time.Duration(r.numbers[0]), r.numbers[1:]
	return burst.Cost{Time: max(elapsed, 1)}, r.row.CheckAnswers(answers, s.First)
}

func (*remoteSolver) Renew() {}

// parse sets r.numbers to those in line. It reuses the slice, because
// allocating would trigger collections during other rows' bursts.
func (r *remoteSolver) parse(line []byte) error {
	r.numbers = r.numbers[:0]
	for field := range bytes.FieldsSeq(line) {
		n, err := strconv.Atoi(string(field))
		if err != nil {
			return err
		}
		r.numbers = append(r.numbers, n)
	}
	return nil
}
