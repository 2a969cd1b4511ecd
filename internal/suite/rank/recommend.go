package rank

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// A Recommendation names the implementations that solve a puzzle fastest, given a need.
type Recommendation struct {
	Puzzle string   `json:"puzzle"`
	Need   string   `json:"need"`
	Impls  []string `json:"implementations"` // the fastest, and then those too close to it to tell apart
}

// Recommendations are those for every puzzle and need that has figures.
type Recommendations []Recommendation

// Batches is the need that every implementation fits.
const Batches = "batches"

// littleMemory is a peak heap that fits a first-level cache with room to spare.
const littleMemory = 16 << 10

// RecommendationNote explains the table of Recommendations.
const RecommendationNote = "Each cell names the fastest that fits, by the geometric mean of the workloads measured, " +
	"and any within 5% of it. Little memory is a peak heap of at most 16 KiB."

// A need is a way of using a solver.
type need struct {
	name string
	fits func(Entry) bool    // false also if the entry lacks the figures to tell
	time func(Entry) float64 // of a case
}

func needs(impls []impl.Implementation) []need {
	inBatches := func(e Entry) float64 { return e.Time.Median }
	alone := func(e Entry) float64 { return e.SingleTime.Median }
	isPureGo := func(e Entry) bool {
		i := slices.IndexFunc(impls, func(im impl.Implementation) bool { return im.Name == e.Impl })
		return i >= 0 && !impls[i].Assembly
	}
	return []need{
		{"one case a call", func(e Entry) bool { return e.SingleTime != nil }, alone},
		{Batches, func(Entry) bool { return true }, inBatches},
		{"little memory", func(e Entry) bool { return e.Peak != nil && *e.Peak <= littleMemory }, inBatches},
		{"no assembly", isPureGo, inBatches},
	}
}

// Recommend derives recommendations from rankings in which there is a choice. impls says which have assembly.
func Recommend(rankings []Ranking, impls []impl.Implementation) (all Recommendations) {
	var choices []Ranking
	for _, r := range rankings {
		r.Entries = seq.Filter(r.Entries, func(e Entry) bool { return e.Impl != PlainC })
		if len(r.Entries) > 1 {
			choices = append(choices, r)
		}
	}
	for _, n := range needs(impls) {
		for _, group := range seq.GroupBy(choices, func(r Ranking) string { return r.Puzzle }) {
			if fastest := n.fastest(group); len(fastest) > 0 {
				all = append(all, Recommendation{Puzzle: group[0].Puzzle, Need: n.name, Impls: fastest})
			}
		}
	}
	return all
}

// fastest returns the labels of the fastest entries. Only those count that fit on every workload on which any does.
func (n need) fastest(rankings []Ranking) []string {
	rankings = seq.Filter(rankings, func(r Ranking) bool { return slices.ContainsFunc(r.Entries, n.fits) })
	meanLog, workloads := map[string]float64{}, map[string]int{}
	for _, r := range rankings {
		for _, e := range seq.Filter(r.Entries, n.fits) {
			meanLog[e.Label()] += math.Log(n.time(e)) / float64(len(rankings))
			workloads[e.Label()]++
		}
	}
	fitsAll := func(label string) bool { return workloads[label] == len(rankings) }
	labels := seq.Filter(slices.Sorted(maps.Keys(meanLog)), fitsAll)
	slices.SortStableFunc(labels, func(a, b string) int { return cmp.Compare(meanLog[a], meanLog[b]) })
	return seq.Filter(labels, func(l string) bool { return meanLog[l]-meanLog[labels[0]] <= math.Log(linkOrderMargin) })
}

// Table returns a table with a row for each need, and a column for each puzzle.
func (all Recommendations) Table() *ui.Table {
	t := ui.NewTable("for")
	for _, r := range all {
		t.Set(r.Need, r.Puzzle, strings.Join(r.Impls, " or "))
	}
	return t
}
