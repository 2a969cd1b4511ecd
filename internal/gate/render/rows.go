package render

import (
	"cmp"
	"math"
	"slices"

	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// These are shown in place of the verdict of a row that needed no samples, or that is known to lie near the threshold.
const (
	untouched    verdict.Verdict = "untouched"
	unchecked    verdict.Verdict = "unchecked"
	barelySlower verdict.Verdict = "slower, barely"
	barelyFaster verdict.Verdict = "faster, barely"
)

// shownVerdict returns the verdict that the output gives for r.
func (c Comparison) shownVerdict(r verdict.Row) verdict.Verdict {
	limit := 2 * *cmp.Or(r.Threshold, &c.Threshold)
	switch {
	case r.Unreached():
		return unchecked
	case r.Untouched:
		return untouched
	case r.Verdict != verdict.Inconclusive || r.Interval == nil || r.Unchecked || r.SlowProcesses > 0:
	case 0 < r.Interval.Low && r.Interval.High <= limit:
		return barelySlower
	case -limit <= r.Interval.Low && r.Interval.High < 0:
		return barelyFaster
	}
	return r.Verdict
}

// isShownAs returns a predicate for rows whose shown verdict is v.
func (c Comparison) isShownAs(v verdict.Verdict) func(verdict.Row) bool {
	return func(r verdict.Row) bool { return c.shownVerdict(r) == v }
}

// isInconclusive reports whether r lacks a verdict that the comparison asks for.
func (c Comparison) isInconclusive(r verdict.Row) bool {
	return c.shownVerdict(r) == verdict.Inconclusive && (r.Unchecked || !c.TimesAreOff())
}

// hasMoved reports whether a reviewer should see a sampled row.
func (c Comparison) hasMoved(r verdict.Row) bool {
	isNearThreshold := r.Verdict != c.shownVerdict(r)
	const beyondNoise = 0.5 // of too few samples for an interval
	looksMoved := *r.Change > beyondNoise
	if r.Interval != nil {
		looksMoved = *r.Change > c.Threshold || r.Interval.High < -c.Threshold
	}
	return isFinding(r) || isNearThreshold || r.SlowProcesses > 0 || looksMoved && c.isInconclusive(r)
}

// hasMoreAllocs reports whether r's allocs/op rose.
func hasMoreAllocs(r verdict.Row) bool { return slices.Contains(r.RisenUnits, verdict.AllocsUnit) }

// hasOnlyMoreBytes reports whether r's B/op rose and its allocs/op did not.
func hasOnlyMoreBytes(r verdict.Row) bool { return r.AllocsRose && !hasMoreAllocs(r) }

func isUnprepared(r verdict.Row) bool { return len(r.Unprepared) > 0 }

// isFinding reports whether r got worse or faster.
func isFinding(r verdict.Row) bool { return r.Worsened() || r.Verdict == verdict.Faster }

// findingsFirst sorts rows in place, by kind and then with the largest findings first, and returns them.
func findingsFirst(rows []verdict.Row) []verdict.Row {
	slices.SortStableFunc(rows, func(a, b verdict.Row) int {
		byKind := cmp.Compare(sortRank(a), sortRank(b))
		largestFirst := cmp.Compare(findingSize(b), findingSize(a))
		return cmp.Or(byKind, largestFirst)
	})
	return rows
}

func sortRank(r verdict.Row) int {
	switch {
	case r.Regression():
		return 0
	case r.Worsened(): // accepted or exempt
		return 1
	case r.Verdict == verdict.Faster:
		return 2
	case r.Verdict == verdict.Inconclusive:
		return 3
	}
	return 4
}

// findingSize returns the magnitude of a finding's change in time. It is 0 for other rows, which keep their order.
func findingSize(r verdict.Row) float64 {
	if !isFinding(r) || r.Change == nil {
		return 0
	}
	return math.Abs(*r.Change)
}
