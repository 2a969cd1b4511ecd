package verdict

import (
	"cmp"
	"fmt"
	"slices"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
)

// A Match is one benchmark's results on each side. Its Row has a verdict
// already if the sides cannot be compared.
type Match struct {
	Row      Row
	Old, New []*benchfmt.Result
}

// MatchUp pairs benchmarks by package and name, in the order of the new side.
func MatchUp(before, after []*benchfmt.Result) []Match {
	key := func(r *benchfmt.Result) string { return r.GetConfig("pkg") + " " + r.Name.String() }
	isOld := map[*benchfmt.Result]bool{}
	for _, r := range before {
		isOld[r] = true
	}
	var matches []Match
	for _, group := range benchfile.GroupBy(slices.Concat(after, before), key) {
		m := Match{Row: Row{ID: ID{group[0].GetConfig("pkg"), group[0].Name.String()}}}
		for _, r := range group {
			if isOld[r] {
				m.Old = append(m.Old, r)
			} else {
				m.New = append(m.New, r)
			}
		}
		m.Row.Verdict, m.Row.Note = m.obstacle(group)
		matches = append(matches, m)
	}
	return matches
}

func (m Match) obstacle(all []*benchfmt.Result) (Verdict, string) {
	switch {
	case len(m.Old) == 0:
		return Added, ""
	case len(m.New) == 0:
		return Removed, ""
	}
	want := benchfile.WorkloadHash(m.Old[0])
	for _, r := range all {
		if hash := benchfile.WorkloadHash(r); hash != want {
			return NotCompared, OtherWork(want, hash)
		}
		if NewSample(r).Ns <= 0 {
			return NotCompared, "it reports no time per op"
		}
	}
	return "", ""
}

// OtherWork is the note on a row whose sides print different hashes for its workload.
func OtherWork(before, after string) string {
	return fmt.Sprintf("its workload's hash changed from %s to %s, so the sides do different work", cmp.Or(before, "none"), cmp.Or(after, "none"))
}
