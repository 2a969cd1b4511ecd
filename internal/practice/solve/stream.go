// Package solve solves cases while they are being read, and writes the answers in order.
//
// One goroutine parses, several solve and the calling goroutine writes. A batch is
// whatever one read of the input returned: thousands of cases from a file, and
// one from a terminal, which is therefore answered at once.
package solve

import (
	"context"
	"fmt"
	"io"
	"strconv"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/internal/cli/exit"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/puzzle"
)

// A Job is what to solve, how, and where the answers go.
type Job struct {
	Impl    impl.Implementation
	Workers int
	Inputs  []suite.Input
	Out     io.Writer
	Differs func(error) // called for each expected answer that is not the answer
}

// A batch is consecutive cases of one input. It needs no lock, as one goroutine owns it at
// a time: the feeder, then a worker until it signals solved, then the writer until it frees it.
type batch[C puzzle.Case] struct {
	input   string
	first   int // how many cases of that input came before
	cases   []C
	answers []int
	text    []byte
	checks  []check
	solved  chan struct{}
}

// A check is an expected answer. It may arrive in the batch after its case's.
type check struct {
	puzzle.Expectation
	index int // in the batch, so -1 for the last case of an earlier one
}

// Solve does job. On bad input it returns once the cases before it are answered.
func Solve[C puzzle.Case](ctx context.Context, p suite.Puzzle[C], job Job) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	// A fixed number of batches bounds the memory. Every channel can hold them all, so no send blocks.
	inFlight := job.Workers + 2
	f := &feeder[C]{
		stop:      ctx.Done(),
		newReader: p.NewReader,
		free:      make(chan *batch[C], inFlight),
		toSolve:   make(chan *batch[C], inFlight),
		toWrite:   make(chan *batch[C], inFlight),
	}
	for range inFlight {
		f.free <- &batch[C]{solved: make(chan struct{}, 1)}
	}
	for range job.Workers {
		go work(p.NewSolver(job.Impl).Solve, f.toSolve)
	}
	// A failed write does not wait for the feeder, which may be blocked on a terminal.
	fed := make(chan error, 1)
	go func() { fed <- f.feed(job.Inputs) }()

	last, differences := 0, 0
	for b := range f.toWrite {
		<-b.solved
		if _, err := job.Out.Write(b.text); err != nil {
			return fmt.Errorf("cannot write the answers: %w", err)
		}
		for _, c := range b.checks {
			answer := last
			if c.index >= 0 {
				answer = b.answers[c.index]
			}
			if answer != c.Answer {
				differences++
				job.Differs(suite.AnswerMismatch(b.input, b.first+c.index+1, c.Expectation, answer))
			}
		}
		if len(b.answers) > 0 {
			last = b.answers[len(b.answers)-1]
		}
		f.free <- b
	}
	if err := <-fed; err != nil || differences == 0 {
		return err
	}
	return exit.Findingf("%s not as expected", ui.Count(differences, "answer"))
}

func work[C puzzle.Case](solve func([]int, []C), batches <-chan *batch[C]) {
	for b := range batches {
		b.answers = append(b.answers[:0], make([]int, len(b.cases))...)
		solve(b.answers, b.cases)
		b.text = b.text[:0]
		for _, answer := range b.answers {
			b.text = append(strconv.AppendInt(b.text, int64(answer), 10), '\n')
		}
		b.solved <- struct{}{}
	}
}
