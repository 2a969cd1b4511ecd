package suite

import (
	"fmt"
	"slices"
	"sync"

	"github.com/boardbench/boardbench/workload"
)

// Repeated returns w with its cases repeated until there are at least size.
func (w Workload) Repeated(size int) Workload {
	if load := w.Load; size > w.Size {
		w.Size, w.Load = size, sync.OnceValue(func() *Set { return load().repeated(size) })
	}
	return w
}

// MostDistinct returns how many different cases w can have. A named workload
// can draw more than its own, but only so many that the oracle stays quick.
func (w Workload) MostDistinct() int {
	const longCase = 100 // states or turns; such cases are slow to find and to answer
	switch {
	case w.drawn == nil:
		return w.Size
	case w.Load().Work < longCase:
		return 8 * w.Size
	}
	return 2 * w.Size
}

// Distinct returns w with so many different cases, at most MostDistinct: its first, and then further draws.
func (w Workload) Distinct(size int) Workload {
	own, drawn := w.Load, w.drawn
	if size <= w.Size {
		w.Load = sync.OnceValue(func() *Set { return own().prefix(size) })
	} else {
		w.Load = sync.OnceValue(func() *Set { return drawn(size) })
	}
	w.Size, w.Parameters = size, fmt.Sprint("/cases=", size)
	return w
}

// ForBatch returns w with enough cases for a batch. They are distinct as far as
// possible, since the branch predictor would learn repeats.
func (w Workload) ForBatch(size int) Workload {
	if size > w.Size && w.drawn != nil {
		w = w.Distinct(min(size, w.MostDistinct()))
	}
	return w.Repeated(size)
}

// IsLearnable reports whether w has so little distinct work that a branch predictor may learn it by heart.
func (w Workload) IsLearnable() bool {
	const leastCases, leastWork = 200, 5000 // which every named workload exceeds
	set, distinct := w.Load(), map[string]bool{}
	for i := range set.Answers {
		distinct[set.Text(i)] = true
		if len(distinct) >= leastCases && float64(len(distinct))*set.Work >= leastWork {
			return false
		}
	}
	return true
}

// Where returns size cases of a named workload's kind that keep accepts, which must be common among them.
func (p Puzzle[C]) Where(name string, size int, parameters string, keep func(C) bool) Workload {
	at := slices.IndexFunc(p.Workloads, func(w workload.Workload[C]) bool { return w.Name == name })
	w := p.named()[at]
	w.Size, w.Parameters, w.drawn = size, parameters, nil
	w.Load = sync.OnceValue(func() *Set { return p.erase(p.Draw(p.Workloads[at], size, keep)) })
	return w
}

// Draw returns the first cases from w's seed that keep accepts, or the first of all if it is nil.
func (p Puzzle[C]) Draw(w workload.Workload[C], size int, keep func(C) bool) workload.Set[C] {
	cases := make([]C, 0, size)
	for c := range w.Generate(w.Seed) {
		if keep == nil || keep(c) {
			cases = append(cases, c)
		}
		if len(cases) == size {
			break
		}
	}
	return p.withAnswers(cases)
}

func (p Puzzle[C]) withAnswers(cases []C) workload.Set[C] {
	set := workload.Set[C]{Cases: cases, Answers: make([]int, len(cases))}
	for i, c := range cases {
		answer, work := p.Oracle(c)
		set.Answers[i], set.Work = answer, set.Work+work
	}
	return set
}
