package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite/rank"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

const introduction = "This compares data layouts. Each implementation solves the same two puzzles: " +
	"shark is a backtracking search, and stacks is a turn loop."

// summary is the first screen: what is compared, which is fastest, and which to use when.
func (b *builder) summary() Section {
	s := b.fill(Section{}, "", func(m *machine) (string, []Card) {
		if len(m.rankings) == 0 {
			return "", nil
		}
		cards := []Card{{Title: "The implementations", Table: b.implementationTable(m.rankings)}}
		return fastestFinding(m.rankings), append(cards, b.recommendationCards(m, "Which to use when")...)
	})
	if len(s.Cards) > 0 {
		s.Caption = introduction
	}
	return s
}

// implementationTable describes each implementation in a line, in the order of the first workload's ranking.
func (b *builder) implementationTable(rankings []rank.Ranking) *ui.Table {
	ideas := map[string]string{rank.PlainC: "a contest solution in plain C, for comparison"}
	for _, im := range b.known {
		ideas[im.Name] = im.Idea
	}
	t := ui.NewTable("name")
	for _, r := range rankings {
		for _, e := range r.Entries {
			t.Set(e.Label(), "idea", cmp.Or(ideas[e.Impl], "not part of this binary"))
			t.Set(e.Label(), "vs "+rankings[0].Baseline+">", speedupSpan(rankings, e.Label()))
		}
	}
	return t
}

// speedupSpan gives the least and the greatest speed-up of an implementation over the first workload's baseline.
func speedupSpan(rankings []rank.Ranking, label string) string {
	var speedups []float64
	for _, r := range rankings {
		if e := r.Entry(label); e != nil && r.Baseline == rankings[0].Baseline {
			speedups = append(speedups, e.Speedup.Median)
		}
	}
	if len(speedups) == 0 {
		return "-"
	}
	ends := []string{ui.Number(slices.Min(speedups)), ui.Number(slices.Max(speedups))}
	return strings.Join(slices.Compact(ends), "–") + "×"
}

// fastestFinding names the implementation that comes first most often.
func fastestFinding(rankings []rank.Ranking) string {
	rankings = seq.Filter(rankings, func(r rank.Ranking) bool { return len(r.Entries) >= 2 })
	if len(rankings) == 0 {
		return ""
	}
	leads, wins := map[string]int{}, map[string]int{} // nothing is clearly faster; it is clearly the fastest
	for _, r := range rankings {
		for i := 0; i == 0 || i < len(r.Entries) && r.Entries[i].TiedWith != ""; i++ {
			leads[r.Entries[i].Label()]++
		}
		if r.Entries[1].TiedWith == "" {
			wins[r.Entries[0].Label()]++
		}
	}
	best := slices.MaxFunc(slices.Sorted(maps.Keys(leads)), func(a, b string) int {
		return cmp.Or(leads[a]-leads[b], wins[a]-wins[b])
	})
	workloads, ties := ui.Count(len(rankings), "workload"), leads[best]-wins[best]
	switch {
	case wins[best] == 0:
		return fmt.Sprintf("%s is tied for first on %d of %s.", best, ties, workloads)
	case ties > 0:
		return fmt.Sprintf("%s is the fastest on %d of %s, and tied for first on %d.",
			best, wins[best], workloads, ties)
	}
	return fmt.Sprintf("%s is the fastest on %d of %s.", best, wins[best], workloads)
}

func (b *builder) recommendationCards(m *machine, title string) []Card {
	if all := rank.Recommend(m.rankings, b.known); len(all) > 0 {
		return []Card{{Title: title, Table: all.Table()}}
	}
	return nil
}

func (b *builder) recommendation() Section {
	s := Section{Question: "Which should I use?", Caption: rank.RecommendationNote}
	return b.fill(s, "", func(m *machine) (string, []Card) {
		var uses []string
		for _, r := range rank.Recommend(m.rankings, b.known) {
			if r.Need == rank.Batches {
				uses = append(uses, fmt.Sprintf("%s for %s", strings.Join(r.Impls, " or "), r.Puzzle))
			}
		}
		return sentence("For batches, use %s.", uses), b.recommendationCards(m, "")
	})
}

// sentence puts a list into format, or returns "" if the list is empty.
func sentence(format string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return fmt.Sprintf(format, ui.List(items, " and "))
}
