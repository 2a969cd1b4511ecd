package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/rank"
)

// findings says in a few sentences what the data show.
func (b *builder) findings() (sentences []string) {
	for _, m := range b.machines {
		rankings := b.rankings(m)
		for _, sentence := range slices.Concat([]string{winner(rankings), bestIdea(m)}, vectorsWin(m), []string{whoAllocates(rankings)}) {
			if sentence != "" {
				sentences = append(sentences, joinWords(m.label, sentence))
			}
		}
	}
	return sentences
}

func winner(rankings []rank.Ranking) string {
	rankings = slices.DeleteFunc(slices.Clone(rankings), func(r rank.Ranking) bool { return len(r.Entries) < 2 })
	// An entry leads if nothing is clearly faster: all the entries down to it are tied.
	leads, wins := map[string]int{}, map[string]int{}
	for _, r := range rankings {
		for i, e := range r.Entries {
			if i > 0 && e.TiedWith == "" {
				break
			}
			leads[e.Label()]++
		}
		if r.Entries[1].TiedWith == "" {
			wins[r.Entries[0].Label()]++
		}
	}
	if len(rankings) == 0 {
		return ""
	}
	best := slices.MaxFunc(slices.Sorted(maps.Keys(leads)), func(a, b string) int { return cmp.Or(leads[a]-leads[b], wins[a]-wins[b]) })
	text := fmt.Sprintf("%s is the fastest on %d of %s", best, wins[best], ui.Count(len(rankings), "workload"))
	if ties := leads[best] - wins[best]; ties > 0 {
		text += fmt.Sprintf(", and tied for first on %d", ties)
	}
	var speedups []float64
	for _, r := range rankings {
		if e := r.Entry(best); e != nil && r.Baseline == rankings[0].Baseline && r.Baseline != best {
			speedups = append(speedups, e.Speedup.Median)
		}
	}
	if len(speedups) == 0 {
		return text + "."
	}
	span := slices.Compact([]string{ui.Number(slices.Min(speedups)), ui.Number(slices.Max(speedups))})
	return fmt.Sprintf("%s. It is %s times as fast as %s.", text, strings.Join(span, " to "), rankings[0].Baseline)
}

func bestIdea(m *machine) string {
	step, workload := greatestGain(m)
	if step == nil {
		return ""
	}
	return fmt.Sprintf("The idea that buys most is %q, %s: %s× on %s.", step.Name, step.Idea, ui.Number(step.Gain.Median), workload)
}

// vectorsWin finds the batch size from which pure vector code stays ahead of all scalar code.
func vectorsWin(m *machine) (sentences []string) {
	for _, group := range benchfile.GroupBy(m.of(batches), byWorkload) {
		sizes := benchfile.GroupBy(group, "/batch")
		slices.SortFunc(sizes, func(a, b []*benchfmt.Result) int {
			return cmp.Compare(numberIn(a[0], "batch"), numberIn(b[0], "batch"))
		})
		from, compared := "", false
		for _, results := range sizes {
			vector := fastest(results, suite.IsVector)
			scalar := fastest(results, func(impl string) bool { return !suite.IsVector(impl) && impl != "hybrid" })
			if vector == nil || scalar == nil {
				continue
			}
			if compared = true; *vector >= *scalar {
				from = ""
			} else if from == "" {
				from = benchfile.Part(results[0].Name, "batch")
			}
		}
		if from != "" {
			sentences = append(sentences, fmt.Sprintf("On %s, vectors beat scalar code from a batch of %s on.", titleOf(group[0]), from))
		} else if compared {
			sentences = append(sentences, fmt.Sprintf("On %s, vectors do not beat scalar code at the largest batch.", titleOf(group[0])))
		}
	}
	return sentences
}

func fastest(results []*benchfmt.Result, among func(impl string) bool) (least *float64) {
	for _, samples := range benchfile.GroupBy(results, rank.ByLabel) {
		if ns := benchfile.Median(samples, "ns/case"); among(benchfile.Part(samples[0].Name, "impl")) && (least == nil || *ns < *least) {
			least = ns
		}
	}
	return least
}

func whoAllocates(rankings []rank.Ranking) string {
	const noise = 0.01 // the runtime's own, for each case
	most := map[string]float64{}
	for _, r := range rankings {
		for _, e := range r.Entries {
			if e.Allocs != nil {
				most[e.Label()] = max(most[e.Label()], *e.Allocs)
			}
		}
	}
	var some []string
	for _, label := range slices.Sorted(maps.Keys(most)) {
		if most[label] >= noise {
			some = append(some, fmt.Sprintf("%s (up to %s times a case)", label, ui.Number(most[label])))
		}
	}
	switch {
	case len(most) == 0:
		return ""
	case len(some) == 0:
		return "No implementation allocates."
	case len(some) == 1:
		return "Only " + some[0] + " allocates."
	}
	return "These allocate: " + ui.Some(some) + "."
}
