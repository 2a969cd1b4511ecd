package bisect

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// A span is the range of commits from..to, as indexes into search.commits. As in git, it excludes from.
type span struct {
	from, to int
	// rows are the rows to search for, each with its expected change, or 0 if it did not move.
	// That only guides the search: it may be the change over an enclosing span.
	rows     map[verdict.ID]float64
	measured map[verdict.ID]float64 // the changes in time that were measured on this very span
}

// withRows returns the same range of commits with other rows.
func (sp span) withRows(rows map[verdict.ID]float64) span {
	sp.rows = rows
	return sp
}

// length returns the number of commits in sp.
func (sp span) length() int { return sp.to - sp.from }

func (sp span) hasMoved() bool {
	_, change := sp.largestChange()
	return change != 0
}

// largestChange returns the row that moved most in sp, and its change.
func (sp span) largestChange() (id verdict.ID, change float64) {
	for _, candidate := range slices.SortedFunc(maps.Keys(sp.rows), verdict.ID.Compare) {
		if magnitude(sp.rows[candidate]) > magnitude(change) {
			id, change = candidate, sp.rows[candidate]
		}
	}
	return id, change
}

// magnitude is the size of a change on a log scale, where doubling and halving are equal.
func magnitude(change float64) float64 { return math.Abs(math.Log1p(change)) }

func largestChangeFirst(a, b span) int {
	_, changeA := a.largestChange()
	_, changeB := b.largestChange()
	return cmp.Compare(magnitude(changeB), magnitude(changeA))
}

func longestFirst(a, b span) int { return cmp.Compare(b.length(), a.length()) }

// popFirst sorts queue by order, and removes and returns its first span.
func popFirst(queue *[]span, order func(a, b span) int) span {
	slices.SortStableFunc(*queue, order)
	first := (*queue)[0]
	*queue = (*queue)[1:]
	return first
}
