package bisect

import (
	"math"

	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// canClassify reports whether c has enough samples to decide where to search next.
// parentChanges holds each row's change over the enclosing span.
//
// Repeated interim analyses need no correction here, because every suspect
// commit is confirmed with fresh samples.
func canClassify(c *verdict.Comparison, parentChanges map[verdict.ID]float64) bool {
	return !c.Any(func(r verdict.Row) bool { return needsMoreSamples(r, parentChanges[r.ID], c.Threshold) })
}

func needsMoreSamples(r verdict.Row, parentChange, threshold float64) bool {
	if r.Samples == nil || r.Verdict == verdict.Same {
		return false
	}
	if r.Interval == nil {
		return true
	}
	largestPossible := max(-r.Interval.Low, r.Interval.High)
	if largestPossible < math.Abs(parentChange)/4 {
		return false // most of the change is in the other half, which is searched first
	}
	if r.Verdict != verdict.Inconclusive {
		smallestPossible := min(math.Abs(r.Interval.Low), math.Abs(r.Interval.High))
		return smallestPossible < threshold/2
	}
	tooSmallToBeCause := largestPossible < math.Abs(parentChange)*2/3
	return !tooSmallToBeCause || math.Abs(*r.Change) > threshold
}

// classify divides the rows of sp between the moved and unmoved queues. A doubtful row counts as moved.
func (s *search) classify(sp span, rows []verdict.Row) {
	moved := map[verdict.ID]float64{}
	unmoved := map[verdict.ID]float64{}
	unmeasured := map[verdict.ID]float64{}
	sp.measured = map[verdict.ID]float64{}
	for _, r := range rows {
		parentChange, wanted := sp.rows[r.ID]
		if !wanted || (!r.Sampled() && !r.Undersampled) {
			continue
		}
		switch {
		case r.Undersampled && parentChange != 0:
			unmeasured[r.ID] = parentChange
		case !r.Undersampled && math.Abs(*r.Change) > s.Threshold:
			moved[r.ID] = *r.Change
			sp.measured[r.ID] = *r.Change
		case r.AllocsRose: // a nominal change, never 0, which would mean unmoved
			moved[r.ID] = s.Threshold + math.SmallestNonzeroFloat64
		default:
			unmoved[r.ID] = 0
		}
	}
	if len(moved) > 0 {
		s.moved = append(s.moved, sp.withRows(moved))
	}
	s.leaveUnfinished(sp, unmeasured)
	s.queueUnmoved(sp.withRows(unmoved))
}

// leaveUnfinished gives up the search for rows in sp, for lack of time.
func (s *search) leaveUnfinished(sp span, rows map[verdict.ID]float64) {
	if len(rows) > 0 {
		s.unfinished = append(s.unfinished, sp.withRows(rows))
	}
}

// queueUnmoved queues sp if it has rows and can be split.
func (s *search) queueUnmoved(sp span) {
	if _, canSplit := s.middle(sp); canSplit && len(sp.rows) > 0 {
		s.unmoved = append(s.unmoved, sp)
	}
}
