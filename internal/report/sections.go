package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/rank"
)

// sections returns all sections in the order of the page, including empty ones.
func (b *builder) sections() []Section {
	first := []Section{
		{Title: "The puzzles", Intro: puzzlesIntro, Notes: puzzleSentences, Cards: b.workloadCards(), Width: halfPage},
		b.speedSection(),
		b.ladderSection(),
		{Title: "Compared with plain C", Intro: plainCIntro, Cards: b.cards("c", b.plainCCards), Width: halfPage},
		{Title: "Allocations", Intro: allocationsIntro, Cards: b.cards("allocs", b.allocationCards)},
		{Title: "Memory", Intro: rank.MemoryNote, Cards: b.cards("held", b.memoryCards), Width: halfPage},
		{Title: "Garbage collection", Intro: collectorIntro, Cards: b.cards("gc", b.collectorCards), Width: halfPage},
	}
	last := []Section{
		{Title: "Where the time goes", Intro: profilesIntro, Cards: b.profileCards(), Width: halfPage},
		{Title: "Flame graphs", Intro: flameIntro, Cards: b.flameCards(), Width: wholePage},
		{Title: "Latency", Intro: latencyIntro, Cards: b.cards("latency", b.latencyCards), Width: halfPage},
		b.variantSection(),
		{Title: "Other benchmarks", Intro: othersIntro, Cards: b.cards("other", otherCards), Width: wholePage},
		{Title: "Machine and method", Intro: methodIntro, Notes: b.coreNotes(), Cards: b.cards("machine", configCards)},
		{Title: "Which to use", Intro: rank.RecommendationNote, Cards: b.cards("use", b.recommendationCards)},
	}
	return slices.Concat(first, b.sweepSections(), last)
}

const (
	puzzlesIntro = "Every implementation solves the same cases, which come in sets called workloads."
	plainCIntro  = "The C program uses the straightforward algorithm, so part of hybrid's speed-up over it comes " +
		"from better algorithms. That part is the combined gain of the ladder's orange steps, excluding side " +
		"branches. The rest is attributed to data layout."
	allocationsIntro = "Heap allocations per case, after the solver has warmed up."
	latencyIntro     = "The time of a call with a single case, at several percentiles of the cases. Lower is faster. " +
		"Each case is timed repeatedly and its fastest time is used, which excludes interruptions. " +
		"In the tables, ~ marks a time close to the shortest that the timer can measure."
	othersIntro = "The remaining results in the files."
	methodIntro = "Figures are medians, with 95% confidence intervals where there are six samples or more. " +
		"To compute a ratio, samples from the same round are divided; the report gives the median of those " +
		"ratios and its interval. " +
		"In boardbench's own benchmarks an op is one pass over a workload, with every answer verified. " +
		"Results from different machines, files or settings are shown side by side and never pooled."
)

var puzzleSentences = []string{
	"shark is a backtracking search: on a 4×4 board, a shark eats a fish, the other fish move, " +
		"and the answer is the highest score that it can reach.",
	"stacks is a turn loop: up to ten pieces move and pile up on a coloured board, " +
		"and the answer is the first turn in which four share a cell.",
}

// workloadDescriptions are printed after the number of cases, as in "2048 random boards".
var workloadDescriptions = map[string]string{
	"uniform": "uniformly random boards; on most, the shark faces the wall and the search ends at once",
	"live":    "random boards on which the shark faces inwards, so that there is always a search",
	"deep":    "hard boards with 100 states or more, found by hill-climbing",
	"short":   "games that end within 20 turns, so that setup takes much of the time",
	"long":    "games of ten pieces on the largest board, which end in turn 200 to 1000 and allow no shortcut",
	"endless": "games that do not end within the 1000 turns that the rules allow",
	"mixed":   "games with a random board and number of pieces, about half of which never end",
}

// workloadCards describes the suite's workloads that have results.
func (b *builder) workloadCards() []Card {
	t := ui.NewTable("workload", "what it is")
	for _, w := range suite.Workloads() {
		if b.hasResultsFor(w.String()) {
			description := cmp.Or(workloadDescriptions[w.Name], "cases: "+w.About)
			t.Add(w.String(), fmt.Sprintf("%d %s.", w.Size, description))
		}
	}
	if len(t.Rows) == 0 {
		return nil
	}
	return []Card{{Table: t}}
}

// hasResultsFor reports whether any machine has results for a workload such as "shark/live".
func (b *builder) hasResultsFor(workload string) bool {
	for _, m := range b.machines {
		for _, r := range m.results {
			if familyOf(r) != other && rank.TitleOf(r) == workload {
				return true
			}
		}
	}
	return false
}

// coreNotes says, for each machine, whether its speed-ups were measured on an idle core.
func (b *builder) coreNotes() (notes []string) {
	for _, m := range b.machines {
		if results := m.of(throughput); len(results) > 0 {
			if note := rank.NewHeader(results).SiblingNote(); note != "" {
				notes = append(notes, joinLabels(m.label, note))
			}
		}
	}
	return notes
}

func (b *builder) speedSection() Section {
	var baselines []string
	var all []rank.Ranking
	for _, m := range b.machines {
		all = append(all, b.rankings(m)...)
	}
	for _, r := range all {
		if !slices.Contains(baselines, r.Baseline) {
			baselines = append(baselines, r.Baseline)
		}
	}
	const intro = "How many times faster than %s each implementation solves a workload, on a logarithmic scale. " +
		"Longer is faster; the error bar is the confidence interval."
	s := Section{
		Title: "Speed",
		Intro: fmt.Sprintf(intro, strings.Join(baselines, " or ")),
		Cards: b.cards("speedup", b.speedupCards),
		Width: halfPage,
	}
	if slices.ContainsFunc(b.machines, func(m *machine) bool { return m.config["cc"] != "" }) {
		s.Intro += fmt.Sprintf(" %q is a solution in plain C, for comparison.", rank.PlainC)
	}
	if command := rank.PairCommand(all); command != "" {
		s.Notes = []string{rank.TieNote + " " + command}
	}
	return s
}

func (b *builder) recommendationCards(m *machine) []Card {
	if all := rank.Recommend(b.rankings(m), b.known); len(all) > 0 {
		return []Card{{Table: all.Table()}}
	}
	return nil
}

// otherCards lists the results that belong to no other section, with a card for each package.
func otherCards(m *machine) (cards []Card) {
	for _, pkg := range benchfile.GroupBy(m.of(other), "pkg") {
		t := ui.NewTable("benchmark", "time/op>", ">", "B/op>", "allocs/op>", "samples>", "other units")
		for _, samples := range benchfile.GroupBy(pkg, ".fullname,variant") {
			rounded := func(unit string) string {
				if median := benchfile.Median(samples, unit); median != nil {
					return fmt.Sprintf("%.0f", *median)
				}
				return "-"
			}
			time, spread := "-", ""
			if s, ok := benchfile.Summarize(samples, "ns/op"); ok {
				time, spread = ui.Time(s.Median), s.Spread()
			}
			name := joinLabels(samples[0].Name.String(), samples[0].GetConfig("variant"))
			count := strconv.Itoa(len(samples))
			t.Add(name, time, spread, rounded("B/op"), rounded("allocs/op"), count, otherUnits(samples))
		}
		cards = append(cards, Card{Title: pkg[0].GetConfig("pkg"), Table: t})
	}
	return cards
}

// otherUnits formats the medians of the units that have no column of their own.
func otherUnits(samples []*benchfmt.Result) string {
	byUnit := map[string][]float64{}
	for _, r := range samples {
		for _, v := range r.Values {
			if !slices.Contains([]string{"ns/op", "sec/op", "B/op", "allocs/op"}, v.Unit) {
				byUnit[v.Unit] = append(byUnit[v.Unit], v.Value)
			}
		}
	}
	var figures []string
	for _, unit := range slices.Sorted(maps.Keys(byUnit)) {
		figures = append(figures, ui.Number(benchfile.SummaryOf(byUnit[unit]).Median)+"\u00a0"+unit)
	}
	return strings.Join(figures, ", ")
}

// configCards lists a machine's settings, workload hashes and files.
func configCards(m *machine) []Card {
	t := ui.NewTable("setting", "value")
	for _, key := range describedKeys {
		if value := m.config[key]; value != "" {
			t.Add(key, value)
		}
	}
	for _, group := range benchfile.GroupBy(m.results, "/workload") {
		if workload := benchfile.Part(group[0].Name, "workload"); workload != "" {
			t.Add(benchfile.WorkloadKey(workload), cmp.Or(benchfile.WorkloadHash(group[0]), "no hash"))
		}
	}
	t.Add("files", strings.Join(m.files, ", "))
	return []Card{{Table: t}}
}
