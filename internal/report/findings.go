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

// findings summarises the data in a few sentences. Each function that it calls
// returns "" if the results that it needs are missing.
func (b *builder) findings() (sentences []string) {
	for _, m := range b.machines {
		rankings := b.rankings(m)
		speed := []string{fastestFinding(rankings), bestStepFinding(m), memoFinding(rankings), copyingFinding(m)}
		memory := []string{allocationFinding(rankings), memoryFinding(b.memoryRankings(m)), collectorFinding(m)}
		for _, sentence := range slices.Concat(speed, memory, b.sweepFindings(m)) {
			if sentence != "" {
				sentences = append(sentences, joinLabels(m.label, sentence))
			}
		}
	}
	return append(sentences, b.profileFindings()...)
}

// countFirstPlaces counts, for each label, the workloads on which nothing is
// clearly faster (leads), and those on which it is clearly the fastest (wins).
func countFirstPlaces(rankings []rank.Ranking) (leads, wins map[string]int) {
	leads, wins = map[string]int{}, map[string]int{}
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
	return leads, wins
}

// fastestFinding names the implementation that comes first most often, and gives its speed-up.
func fastestFinding(rankings []rank.Ranking) string {
	rankings = filter(rankings, func(r rank.Ranking) bool { return len(r.Entries) >= 2 })
	if len(rankings) == 0 {
		return ""
	}
	leads, wins := countFirstPlaces(rankings)
	best := slices.MaxFunc(slices.Sorted(maps.Keys(leads)), func(a, b string) int {
		return cmp.Or(leads[a]-leads[b], wins[a]-wins[b])
	})
	workloads := ui.Count(len(rankings), "workload")
	ties := leads[best] - wins[best]
	text := fmt.Sprintf("%s is the fastest on %d of %s", best, wins[best], workloads)
	if wins[best] == 0 {
		text = fmt.Sprintf("%s is tied for first on %d of %s", best, ties, workloads)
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

// bestStepFinding names the ladder step with the largest gain.
func bestStepFinding(m *machine) string {
	step, workload := greatestGain(m)
	if step == nil {
		return ""
	}
	const sentence = "The step that gains most is %q, with %s on %s: %s."
	return fmt.Sprintf(sentence, step.Name, step.Gain.Times(), workload, step.Idea)
}

// memoFinding says on which workloads memo is faster than bitpack, and why.
func memoFinding(rankings []rank.Ranking) string {
	var faster, notFaster []string
	maxHitRate := 0.0 // among notFaster
	for _, r := range rankings {
		memo, plain := r.Entry("memo"), r.Entry("bitpack")
		if memo == nil || plain == nil || memo.HitRate == nil {
			continue
		}
		switch {
		case !memo.IsFasterThan(*plain):
			notFaster = append(notFaster, r.Title())
			maxHitRate = max(maxHitRate, *memo.HitRate)
		case r.Puzzle == string(puzzle.Stacks):
			faster = append(faster, fmt.Sprintf("%s (%s)", r.Title(), memo.SpeedupOver(*plain).Times()))
		}
	}
	var sentences []string
	if len(faster) > 0 {
		const sentence = "Memoizing helps on %s: one hit proves that a game never ends, " +
			"so its remaining turns are skipped."
		sentences = append(sentences, fmt.Sprintf(sentence, ui.ShortList(faster)))
	}
	if len(notFaster) > 0 {
		const sentence = "Memoizing does not help on %s: states almost never repeat (at most %s of look-ups hit), " +
			"so the table only adds overhead."
		sentences = append(sentences, fmt.Sprintf(sentence, ui.ShortList(notFaster), rank.HitRate(maxHitRate)))
	}
	return strings.Join(sentences, " ")
}

// copyingFinding gives the gains of the usual ways to avoid allocating copies, on each puzzle's typical workload.
func copyingFinding(m *machine) string {
	var gains []string
	for _, l := range steps.Ladders(m.of(ladders)) {
		if l.Workload != suite.TypicalWorkload(puzzle.Name(l.Puzzle)) {
			continue
		}
		for _, name := range []string{"pool", "flat", "undo"} {
			if s := l.Step(name); s != nil && s.Gain != nil {
				const clause = "%q runs at %s the speed of %q on %s"
				gains = append(gains, fmt.Sprintf(clause, name, s.Gain.Times(), s.After, l.Title()))
			}
		}
	}
	if len(gains) == 0 {
		return ""
	}
	return "Ways to avoid allocating copies: " + strings.Join(gains, "; ") + "."
}

// allocationFinding names the implementations that allocate.
func allocationFinding(rankings []rank.Ranking) string {
	const noise = 0.01 // allocations per case that may be the runtime's own
	maxAllocs := map[string]float64{}
	for _, r := range rankings {
		for _, e := range r.Entries {
			if e.Allocs != nil {
				maxAllocs[e.Label()] = max(maxAllocs[e.Label()], *e.Allocs)
			}
		}
	}
	var allocating []string
	for _, label := range slices.Sorted(maps.Keys(maxAllocs)) {
		if allocs := maxAllocs[label]; allocs >= noise {
			allocating = append(allocating, fmt.Sprintf("%s (up to %s times per case)", label, ui.Number(allocs)))
		}
	}
	switch {
	case len(maxAllocs) == 0:
		return ""
	case len(allocating) == 0:
		return "No implementation allocates."
	case len(allocating) == 1:
		return "Only " + allocating[0] + " allocates."
	}
	return "These implementations allocate: " + ui.ShortList(allocating) + "."
}
