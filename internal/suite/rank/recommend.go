package rank

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/internal/cli/ui"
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
	time func(Entry) *float64 // of a case; nil if the entry does not fit, or lacks the figures to tell
}

func needs(impls []impl.Implementation) []need {
	timeIf := func(fits func(Entry) bool) func(Entry) *float64 {
		return func(e Entry) *float64 {
			if !fits(e) {
				return nil
			}
			return &e.Time.Median
		}
	}
	return []need{
		{"one case a call", func(e Entry) *float64 {
			if e.SingleTime == nil {
				return nil
			}
			return &e.SingleTime.Median
		}},
		{Batches, timeIf(func(Entry) bool { return true })},
		{"little memory", timeIf(func(e Entry) bool { return e.Peak != nil && *e.Peak <= littleMemory })},
		{"no assembly", timeIf(func(e Entry) bool {
			i := slices.IndexFunc(impls, func(im impl.Implementation) bool { return im.Name == e.Impl })
			return i >= 0 && !impls[i].Assembly
		})},
	}
}

// Recommend derives recommendations from rankings in which there is a choice. impls says which have assembly.
func Recommend(rankings []Ranking, impls []impl.Implementation) (all Recommendations) {
	byPuzzle := map[string][]Ranking{}
	var puzzles []string
	for _, r := range rankings {
		r.Entries = slices.DeleteFunc(slices.Clone(r.Entries), func(e Entry) bool { return e.Impl == PlainC })
		if len(r.Entries) < 2 {
			continue
		}
		if byPuzzle[r.Puzzle] = append(byPuzzle[r.Puzzle], r); len(byPuzzle[r.Puzzle]) == 1 {
			puzzles = append(puzzles, r.Puzzle)
		}
	}
	for _, n := range needs(impls) {
		for _, puzzle := range puzzles {
			if fastest := n.fastest(byPuzzle[puzzle]); len(fastest) > 0 {
				all = append(all, Recommendation{Puzzle: puzzle, Need: n.name, Impls: fastest})
			}
		}
	}
	return all
}

// fastest returns the labels of the fastest entries. Only those count that fit on every workload on which any does.
func (n need) fastest(rankings []Ranking) (labels []string) {
	logTimes := map[string][]float64{}
	workloads := 0
	for _, r := range rankings {
		if slices.ContainsFunc(r.Entries, func(e Entry) bool { return n.time(e) != nil }) {
			workloads++
		}
		for _, e := range r.Entries {
			if ns := n.time(e); ns != nil {
				logTimes[e.Label()] = append(logTimes[e.Label()], math.Log(*ns))
			}
		}
	}
	mean := map[string]float64{}
	for label, values := range logTimes {
		if len(values) == workloads {
			labels = append(labels, label)
			for _, value := range values {
				mean[label] += value / float64(workloads)
			}
		}
	}
	slices.SortFunc(labels, func(a, b string) int { return cmp.Or(cmp.Compare(mean[a], mean[b]), cmp.Compare(a, b)) })
	if i := slices.IndexFunc(labels, func(label string) bool {
		return mean[label]-mean[labels[0]] > math.Log(linkOrderMargin)
	}); i >= 0 {
		return labels[:i]
	}
	return labels
}

// Table returns a table with a row for each need, and a column for each puzzle.
func (all Recommendations) Table() *ui.Table {
	headings := []string{"for"}
	for _, r := range all {
		if !slices.Contains(headings, r.Puzzle) {
			headings = append(headings, r.Puzzle)
		}
	}
	t := ui.NewTable(headings...)
	for i, r := range all {
		if i == 0 || all[i-1].Need != r.Need {
			t.Add(append([]string{r.Need}, slices.Repeat([]string{"-"}, len(headings)-1)...)...)
		}
		t.Rows[len(t.Rows)-1].Cells[slices.Index(headings, r.Puzzle)] = strings.Join(r.Impls, " or ")
	}
	return t
}
