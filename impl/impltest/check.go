package impltest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"pgregory.net/rapid"

	"github.com/boardbench/boardbench/internal/cases/draw"
	"github.com/boardbench/boardbench/internal/cases/hard"
	"github.com/boardbench/boardbench/internal/cases/oracle"
	"github.com/boardbench/boardbench/puzzle"
	"github.com/boardbench/boardbench/workload"
)

type check struct {
	name string
	run  func() error
}

// patience is far beyond any check's need, even under emulation.
const patience = 3 * time.Minute

// guarded runs c, and turns a panic or a hang into an error.
func (c check) guarded() error {
	done := make(chan error, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- fmt.Errorf("the solver panicked: %v\n%s", cause, debug.Stack())
			}
		}()
		done <- c.run()
	}()
	select {
	case err := <-done:
		return err
	case <-time.After(patience):
		return fmt.Errorf("the solver hangs: no answer after %v", patience)
	}
}

// A subject is an implementation of one puzzle, and the cases to try it on.
type subject[C puzzle.Case] struct {
	puzzle    puzzle.Name
	newSolver func() func(dst []int, src []C)
	oracle    oracle.Func[C]
	workloads []workload.Workload[C]
	hard      []hard.Case[C]
	random    func() workload.Set[C]
	arbitrary *rapid.Generator[C]
	large     workload.Workload[C] // of quick cases
	corrupt   func(*rand.Rand, C) C
}

func (s subject[C]) checks() []check {
	all := []check{
		{"known", s.known},
		{"workloads", s.everyWorkload},
		{"random", func() error { return agree(s.newSolver(), s.random()) }},
		{"properties", s.properties},
		{"batches", s.batches},
		{"concurrent", s.concurrent},
		{"invalid", s.invalid},
	}
	for i := range all {
		all[i].name = string(s.puzzle) + "/" + all[i].name
	}
	return all
}

// known tries each hard case alone, and then all together in enough copies to fill a vector.
func (s subject[C]) known() error {
	solve := s.newSolver()
	var together workload.Set[C]
	for _, c := range s.hard {
		if err := agree(solve, workload.Set[C]{Cases: []C{c.Input}, Answers: []int{c.Answer}}); err != nil {
			return fmt.Errorf("%s: %w", c.Why, err)
		}
		together.Cases, together.Answers = append(together.Cases, c.Input), append(together.Answers, c.Answer)
	}
	return agree(solve, together.Repeat(100))
}

func (s subject[C]) everyWorkload() error {
	for _, w := range s.workloads {
		if err := agree(s.newSolver(), w.Load()); err != nil {
			return fmt.Errorf("workload %s: %w", w.Name, err)
		}
	}
	return nil
}

// batches reuses one solver, so that each batch meets what the last left behind.
func (s subject[C]) batches() error {
	solve, set := s.newSolver(), s.random()
	first := 0
	for _, size := range []int{0, 1, 31, 32, 33, 65, 2, 3, 4, 5, 8, 64, 15, 17, 1, 0} {
		if err := agree(solve, slice(set, first, first+size)); err != nil {
			return err
		}
		first += size
	}
	return agree(solve, s.large.Load().Repeat(10_000))
}

func (s subject[C]) concurrent() error {
	set := s.random()
	var group errgroup.Group
	for i := range 4 {
		group.Go(check{run: func() error { return agree(s.newSolver(), slice(set, 20*i, 20*i+100)) }}.guarded)
	}
	return group.Wait()
}

// invalid mixes broken cases with sound ones, whose answers must not suffer.
func (s subject[C]) invalid() error {
	solve, r := s.newSolver(), draw.Seeded(2)
	for _, size := range []int{1, 2, 3, 7, 40, 300} {
		set := slice(s.random(), 0, size)
		set.Cases = slices.Clone(set.Cases)
		var zero C
		set.Cases[0] = zero
		for i := 2; i < size; i += 2 {
			set.Cases[i] = s.corrupt(r, set.Cases[i])
		}
		for i, c := range set.Cases {
			if i%2 == 0 && c.Validate() == nil {
				set.Cases[i] = zero
			}
		}
		if err := errors.Join(agree(solve, set), agree(solve, slice(s.random(), 0, size))); err != nil {
			return err
		}
	}
	return nil
}

func slice[C puzzle.Case](set workload.Set[C], from, to int) workload.Set[C] {
	return workload.Set[C]{Cases: set.Cases[from:to], Answers: set.Answers[from:to]}
}

// agree solves set as one batch, and checks the answers to its valid cases and
// that nothing else was touched.
func agree[C puzzle.Case](solve func([]int, []C), set workload.Set[C]) error {
	const margin, untouched = 8, 1 << 20
	size := len(set.Cases)
	src := slices.Clone(set.Cases)
	padded := slices.Repeat([]int{untouched}, margin+size+margin)
	dst := padded[margin : margin+size]
	solve(dst, src)

	if !slices.Equal(src, set.Cases) {
		return errors.New("the solver changed its input")
	}
	if slices.ContainsFunc(slices.Concat(padded[:margin], padded[margin+size:]), func(n int) bool { return n != untouched }) {
		return errors.New("the solver wrote outside dst")
	}
	for i, c := range set.Cases {
		if dst[i] != set.Answers[i] && c.Validate() == nil {
			return fmt.Errorf("got %d, want %d, for case %d in a batch of %d:\n%s", dst[i], set.Answers[i], i+1, size, c)
		}
	}
	return nil
}
