package impltest

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"pgregory.net/rapid"

	"github.com/boardbench/boardbench/internal/cases/draw"
	"github.com/boardbench/boardbench/internal/cases/hard"
	"github.com/boardbench/boardbench/internal/cases/oracle"
	"github.com/boardbench/boardbench/puzzle"
	"github.com/boardbench/boardbench/workload"
)

type check struct {
	name            string
	run             func() error
	hasInvalidCases bool
}

// A subject is an implementation of one puzzle, and the cases to try it on.
type subject[C puzzle.Case] struct {
	puzzle    puzzle.Name
	construct func() func(dst []int, src []C) // returns a new solver's method
	oracle    oracle.Func[C]
	workloads []workload.Workload[C] // the first has quick cases
	hard      []hard.Case[C]
	random    func() workload.Set[C]
	arbitrary *rapid.Generator[C]
	corrupt   func(*rand.Rand, C) C // overwrites some fields at random
	limit     time.Duration         // hangLimit, except in tests
}

func (s subject[C]) checks() []check {
	prefix := string(s.puzzle) + "/"
	return []check{
		{name: prefix + "known", run: s.known},
		{name: prefix + "workloads", run: s.everyWorkload},
		{name: prefix + "random", run: func() error { return s.newSolver().verify(s.random()) }},
		{name: prefix + "properties", run: s.properties},
		{name: prefix + "batches", run: s.batches},
		{name: prefix + "concurrent", run: s.concurrent},
		{name: prefix + "invalid", run: s.invalid, hasInvalidCases: true},
		{name: prefix + "neighbours", run: s.neighbours, hasInvalidCases: true},
	}
}

// known tries each hard case alone, and then all together in enough copies to fill a vector.
func (s subject[C]) known() error {
	solver := s.newSolver()
	var together workload.Set[C]
	for _, c := range s.hard {
		if err := solver.verify(workload.Set[C]{Cases: []C{c.Input}, Answers: []int{c.Answer}}); err != nil {
			return fmt.Errorf("%s: %w", c.Why, err)
		}
		together.Cases = append(together.Cases, c.Input)
		together.Answers = append(together.Answers, c.Answer)
	}
	return solver.verify(together.Repeat(100))
}

func (s subject[C]) everyWorkload() error {
	for _, w := range s.workloads {
		if err := s.newSolver().verify(w.Load()); err != nil {
			return fmt.Errorf("workload %s: %w", w.Name, err)
		}
	}
	return nil
}

// batches reuses one solver, to catch state that leaks from one batch into the next.
func (s subject[C]) batches() error {
	solver := s.newSolver()
	set := s.random()
	first := 0
	for _, size := range []int{0, 1, 31, 32, 33, 65, 2, 3, 4, 5, 8, 64, 15, 17, 1, 0} {
		if err := solver.verify(slice(set, first, first+size)); err != nil {
			return err
		}
		first += size
	}
	return solver.verify(s.workloads[0].Load().Repeat(10_000))
}

// concurrent runs several solvers at once on overlapping cases, to catch state that they share.
func (s subject[C]) concurrent() error {
	set := s.random()
	errs := make([]error, 4)
	var group sync.WaitGroup
	for i := range errs {
		group.Go(func() { errs[i] = s.newSolver().verify(slice(set, 20*i, 20*i+100)) })
	}
	group.Wait()

	// One failure of each kind is enough, and neither may hide the other.
	var wrong, hang error
	for _, err := range errs {
		if errors.Is(err, errHang) {
			hang = cmp.Or(hang, err)
		} else {
			wrong = cmp.Or(wrong, err)
		}
	}
	return errors.Join(wrong, hang)
}

// invalid alternates invalid cases with valid ones, whose answers must still be right.
func (s subject[C]) invalid() error {
	solver := s.newSolver()
	r := draw.Seeded(2)
	for _, size := range []int{1, 2, 3, 7, 40, 300} {
		set := slice(s.random(), 0, size)
		var zero C
		set.Cases[0] = zero
		for i := 2; i < size; i += 2 {
			set.Cases[i] = s.invalidate(r, set.Cases[i])
		}
		if err := solver.verify(set); err != nil {
			return err
		}
		if err := solver.verify(slice(s.random(), 0, size)); err != nil {
			return err
		}
	}
	return nil
}

// neighbours puts one invalid case among a few valid ones, whose answers must still be right.
// Solvers treat small batches specially, and a fault there may show in only one of several hundred.
func (s subject[C]) neighbours() error {
	const largest = 6
	solver := s.newSolver()
	random := s.random()
	r := draw.Seeded(3)
	for range random.Cases { // fewer batches for the puzzle whose cases take longer
		size := 2 + r.IntN(largest-1)
		first := r.IntN(len(random.Cases) - size)
		set := slice(random, first, first+size)
		victim := &set.Cases[r.IntN(size)]
		*victim = s.invalidate(r, *victim)
		if err := solver.verify(set); err != nil {
			return err
		}
	}
	return nil
}

// invalidate corrupts c until it is invalid. A case that stayed valid could have another answer.
func (s subject[C]) invalidate(r *rand.Rand, c C) C {
	for c.Validate() == nil {
		c = s.corrupt(r, c)
	}
	return c
}

// slice returns part of set, with a copy of the cases that the caller may change.
func slice[C puzzle.Case](set workload.Set[C], from, to int) workload.Set[C] {
	return workload.Set[C]{Cases: slices.Clone(set.Cases[from:to]), Answers: set.Answers[from:to]}
}
