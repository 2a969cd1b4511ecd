package suite

import (
	"fmt"
	"slices"
	"sync"

	"github.com/boardbench/boardbench/workload"
)

// Repeated returns w with its cases repeated until there are at least size.
func (w Workload) Repeated(size int) Workload {
	if size <= w.Size {
		return w
	}
	load := w.Load
	w.Size = size
	w.Load = sync.OnceValue(func() *Set { return load().repeated(size) })
	return w
}

// MaxDistinct returns the largest size that Distinct accepts. A named workload can generate
// more cases than it stores, up to a limit that keeps the oracle's time short.
func (w Workload) MaxDistinct() int {
	const longCaseWork = 100 // in states or turns; such cases are slow to generate and to solve
	switch {
	case w.draw == nil:
		return w.Size
	case w.Load().Work < longCaseWork:
		return 8 * w.Size
	}
	return 2 * w.Size
}

// Distinct returns w with size distinct cases: its stored cases first, then newly generated ones.
// The size must not exceed w's limit on distinct cases.
func (w Workload) Distinct(size int) Workload {
	load := w.Load
	draw := w.draw
	if size <= w.Size {
		w.Load = sync.OnceValue(func() *Set { return load().prefix(size) })
	} else {
		w.stored = load
		w.Load = sync.OnceValue(func() *Set { return draw(size) })
	}
	w.Size = size
	w.Parameters = fmt.Sprint("/cases=", size)
	return w
}

// ForBatch returns w with enough cases for a batch. They are distinct as far as
// possible, because the branch predictor would learn repeated cases.
func (w Workload) ForBatch(size int) Workload {
	if size > w.Size && w.draw != nil {
		w = w.Distinct(min(size, w.MaxDistinct()))
	}
	return w.Repeated(size)
}

// IsLearnable reports whether w has so little distinct work that a branch predictor may learn its branches.
func (w Workload) IsLearnable() bool {
	const minCases, minWork = 200, 5000 // every named workload exceeds both
	set := w.Load()
	distinct := map[string]bool{}
	for i := range set.Answers {
		distinct[set.Text(i)] = true
		if len(distinct) >= minCases && float64(len(distinct))*set.Work >= minWork {
			return false
		}
	}
	return true
}

// Where returns a variant of the named workload with size cases that keep accepts.
// It generates cases until it has enough, so keep must accept a fair share of them.
func (p Puzzle[C]) Where(name string, size int, parameters string, keep func(C) bool) Workload {
	i := slices.IndexFunc(p.Workloads, func(w workload.Workload[C]) bool { return w.Name == name })
	w := p.newWorkload(p.Workloads[i])
	w.Size = size
	w.Parameters = parameters
	w.draw = nil
	w.Load = sync.OnceValue(func() *Set { return p.draw(p.Workloads[i], size, keep) })
	return w
}

// draw generates cases from w's seed, and returns the first size that keep accepts.
func (p Puzzle[C]) draw(w workload.Workload[C], size int, keep func(C) bool) *Set {
	cases := make([]C, 0, size)
	for c := range w.Generate(w.Seed) {
		if keep(c) {
			cases = append(cases, c)
		}
		if len(cases) == size {
			break
		}
	}
	return p.newSet(p.Oracle.Answered(cases))
}
