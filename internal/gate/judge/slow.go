package judge

import (
	"math"
	"slices"

	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// minProcessesForSame is how many processes a side needs before sampling may stop at "same".
// With that many, one slow process in eight goes unseen in 1 of 200 comparisons.
const minProcessesForSame = 40

// slowProcesses counts all pairs, and those few in which the new side was slower by far more than
// the old side was in any. It counts none if they are so rare that noise can explain them.
func (r Rule) slowProcesses(s verdict.Samples) (slow, all int) {
	const rarest = 50 // one pair in this many
	if r.Method != verdict.Paired {
		return 0, 0
	}
	ratios := pairRatios(s.Old, s.New)
	if s.FullOrders() > 0 {
		ratios = append(ratios, logRatios(s.Longest())...)
	}
	limit := math.Log(max(grossRatio, 1+r.Threshold)) - slices.Min(append(ratios, 0))
	for _, ratio := range ratios {
		if ratio > limit {
			slow++
		}
	}
	if slow*rarest < len(ratios) || 2*slow >= len(ratios) {
		return 0, len(ratios)
	}
	return slow, len(ratios)
}

// mayHideSlowProcesses reports whether more samples should show whether some processes of the new side are slow.
func (r Rule) mayHideSlowProcesses(s verdict.Samples) bool {
	const clearlySlow = 3 // fewer may be noise
	slow, all := r.slowProcesses(s)
	return all < minProcessesForSame || (slow > 0 && slow < clearlySlow)
}
