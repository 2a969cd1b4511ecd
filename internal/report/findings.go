package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/rank"
	"github.com/boardbench/boardbench/internal/suite/steps"
	"github.com/boardbench/boardbench/puzzle"
)

// findings says in a few sentences what the data show.
func (b *builder) findings() (sentences []string) {
	for _, m := range b.machines {
		rankings := b.rankings(m)
		speed := []string{winner(rankings), bestIdea(m), memoizing(rankings), firstTries(m)}
		memory := []string{whoAllocates(rankings), whoHolds(b.memoryRankings(m)), collectorCost(m)}
		for _, sentence := range slices.Concat(speed, memory, b.sweepFindings(m)) {
			if sentence != "" {
				sentences = append(sentences, joinWords(m.label, sentence))
			}
		}
	}
	return append(sentences, b.profileFindings()...)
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
	if ties := leads[best] - wins[best]; wins[best] == 0 {
		text = fmt.Sprintf("%s is tied for first on %d of %s", best, ties, ui.Count(len(rankings), "workload"))
	} else if ties > 0 {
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

// memoizing says where memo gains over bitpack, and why.
func memoizing(rankings []rank.Ranking) string {
	var helps, costs []string
	mostHitsInVain := 0.0
	for _, r := range rankings {
		memo, plain := r.Entry("memo"), r.Entry("bitpack")
		switch {
		case memo == nil || plain == nil || memo.HitRate == nil:
		case memo.Beats(*plain) && r.Puzzle == string(puzzle.Stacks):
			helps = append(helps, fmt.Sprintf("%s (%s)", r.Title(), memo.Over(*plain).Times()))
		case !memo.Beats(*plain):
			costs, mostHitsInVain = append(costs, r.Title()), max(mostHitsInVain, *memo.HitRate)
		}
	}
	var sentences []string
	if len(helps) > 0 {
		sentences = append(sentences, "Memoizing helps on "+ui.Some(helps)+", where one hit proves a game endless and spares all its further turns.")
	}
	if len(costs) > 0 {
		const why = "Memoizing does not help on %s: a state hardly ever recurs (at most %s of look-ups hit), so the table is only a cost."
		sentences = append(sentences, fmt.Sprintf(why, ui.Some(costs), rank.HitRate(mostHitsInVain)))
	}
	return strings.Join(sentences, " ")
}

// firstTries gives the gains of the usual ways to avoid copies, on each puzzle's typical workload.
func firstTries(m *machine) string {
	var gains []string
	for _, l := range steps.Ladders(m.of(ladders)) {
		for _, name := range []string{"pool", "flat", "undo"} {
			if s := l.Step(name); s != nil && s.Gain != nil && l.Workload == suite.Typical(puzzle.Name(l.Puzzle)) {
				gains = append(gains, fmt.Sprintf("%q runs at %s the speed of %q on %s", name, s.Gain.Times(), s.After, l.Title()))
			}
		}
	}
	if len(gains) == 0 {
		return ""
	}
	return "Ways to avoid fresh copies: " + strings.Join(gains, "; ") + "."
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
