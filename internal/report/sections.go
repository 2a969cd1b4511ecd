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

func (b *builder) sections() []Section {
	first := []Section{
		{Title: "The puzzles", Intro: puzzlesIntro, Notes: puzzleSentences, Cards: b.workloadCards(), Width: halfPage},
		b.speedSection(),
		b.ladderSection(),
		{Title: "Against plain C", Intro: againstC, Cards: b.cards("c", b.againstC), Width: halfPage},
		{Title: "Allocations", Intro: "Heap allocations for each case, once a solver is warm.", Cards: b.cards("allocs", b.allocations)},
		{Title: "Memory", Intro: rank.MemoryNote, Cards: b.cards("held", b.footprints), Width: halfPage},
		{Title: "The collector", Intro: collectorIntro, Cards: b.cards("gc", b.collectorCards), Width: halfPage},
	}
	last := []Section{
		{Title: "Where the time goes", Intro: profilesIntro, Cards: b.profileCards(), Width: halfPage},
		{Title: "Flame graphs", Intro: flameIntro, Cards: b.flameCards(), Width: wholePage},
		{Title: "Latency", Intro: latencyIntro, Cards: b.cards("latency", b.latencies), Width: halfPage},
		{Title: "Threads", Intro: "Time per case against the number of threads that share one large batch.", Cards: b.cards("threads", b.threadCards)},
		{Title: "Build variants", Intro: variantsIntro, Cards: b.cards("variants", b.variants)},
		{Title: "Other benchmarks", Intro: "The remaining results in the files.", Cards: b.cards("other", others), Width: wholePage},
		{Title: "Machine and method", Intro: method, Notes: b.coreNotes(), Cards: b.cards("machine", describe)},
	}
	return slices.Concat(first, b.sweepSections(), last)
}

const (
	puzzlesIntro = "Every implementation solves the same cases, which come in sets called workloads."
	latencyIntro = "The time of a call with one case, by percentile of the cases. Lower is faster. A case's time is its fastest " +
		"repeat, which leaves interruptions out. In the figures, ~ marks a time near the timer's floor."
	variantsIntro = "The same code built another way; pgo is profile-guided optimisation. " +
		"Above 1× the variant is faster, and an interval that spans 1× shows no difference."
)

var puzzleSentences = []string{
	"shark is a backtracking search: on a 4×4 board, a shark eats a fish, the other fish move, and the answer is the most that it can eat.",
	"stacks is a turn loop: up to ten pieces move and pile up on a coloured board, and the answer is the turn in which four share a cell.",
}

// workloadSentences follow the number of cases.
var workloadSentences = map[string]string{
	"uniform": "uniformly random boards, on most of which the shark faces the wall and the search ends at once",
	"live":    "random boards on which the shark faces inwards, so that there is always a search",
	"deep":    "boards that hill-climbing has made hard, with 100 states or more",
	"short":   "games that end within 20 turns, so that setting one up is much of its time",
	"long":    "games of ten pieces on the largest board, which end in turn 200 to 1000 and allow no shortcut",
	"endless": "games that do not end within the 1000 turns that the rules allow",
	"mixed":   "games with a random board and number of pieces, about half of which never end",
}

// workloadCards describes the suite's workloads that have results.
func (b *builder) workloadCards() []Card {
	t := ui.NewTable("workload", "what it is")
	for _, w := range suite.Workloads() {
		isOf := func(r *benchfmt.Result) bool { return familyOf(r) != other && rank.TitleOf(r) == w.String() }
		if slices.ContainsFunc(b.machines, func(m *machine) bool { return slices.ContainsFunc(m.results, isOf) }) {
			t.Add(w.String(), fmt.Sprintf("%d %s.", w.Size, cmp.Or(workloadSentences[w.Name], "cases: "+w.About)))
		}
	}
	if len(t.Rows) == 0 {
		return nil
	}
	return []Card{{Table: t}}
}

// coreNotes says whether each machine's speed-ups are those of an idle core.
func (b *builder) coreNotes() (notes []string) {
	for _, m := range b.machines {
		if results := m.of(throughput); len(results) > 0 {
			if note := rank.NewHeader(results).Core(); note != "" {
				notes = append(notes, joinWords(m.label, note))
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
	s := Section{Title: "Speed", Cards: b.cards("speedup", b.speedups), Width: halfPage}
	s.Intro = fmt.Sprintf("How many times faster than %s each implementation solves a workload, on a logarithmic scale. Longer is faster; a whisker is the confidence interval.", strings.Join(baselines, " or "))
	if slices.ContainsFunc(b.machines, func(m *machine) bool { return m.config["cc"] != "" }) {
		s.Intro += fmt.Sprintf(" %q is an outside baseline in plain C.", rank.PlainC)
	}
	if command := rank.PairCommand(all); command != "" {
		s.Notes = []string{rank.TieNote + " " + command}
	}
	return s
}

const againstC = "The C program takes no shortcut, so a part of any lead over it is algorithm. That part is what the orange steps of the ladder gain, branches aside. The rest is put down to data layout."

const method = "Figures are medians, with 95% confidence intervals where there are six samples or more. " +
	"A ratio is the median of the ratios of samples from the same round, and has that median's interval. " +
	"In boardbench's own benchmarks an op is one pass over a workload, with every answer verified. " +
	"Results from different machines, files or settings stand side by side and are never pooled."

func (b *builder) variants(m *machine) (cards []Card) {
	for _, ranking := range rank.Rank(m.of(throughput), b.impls[0]) {
		t := ui.NewTable("build", "time/case>", "vs plain>", "interval>")
		for _, e := range ranking.Entries {
			if plain := plainBuild(ranking, e); plain != nil {
				gain := e.Over(*plain)
				t.Add(e.Label(), ui.Time(e.Time.Median), gain.Times(), gain.Range())
			}
		}
		if len(t.Rows) > 0 {
			cards = append(cards, Card{Title: ranking.Title(), Table: t})
		}
	}
	return cards
}

// plainBuild returns the entry of which e is a variant, or nil.
func plainBuild(r rank.Ranking, e rank.Entry) *rank.Entry {
	if e.Variant == "" {
		return nil
	}
	return r.Entry(e.Impl)
}

func others(m *machine) (cards []Card) {
	for _, pkg := range benchfile.GroupBy(m.of(other), "pkg") {
		t := ui.NewTable("benchmark", "time/op>", ">", "B/op>", "allocs/op>", "samples>", "other units")
		for _, samples := range benchfile.GroupBy(pkg, ".fullname,variant") {
			whole := func(unit string) string {
				if median := benchfile.Median(samples, unit); median != nil {
					return fmt.Sprintf("%.0f", *median)
				}
				return "-"
			}
			time, spread := "-", ""
			if s, ok := benchfile.Summarize(samples, "ns/op"); ok {
				time, spread = ui.Time(s.Median), s.Spread()
			}
			name := joinWords(samples[0].Name.String(), samples[0].GetConfig("variant"))
			t.Add(name, time, spread, whole("B/op"), whole("allocs/op"), strconv.Itoa(len(samples)), otherUnits(samples))
		}
		cards = append(cards, Card{Title: pkg[0].GetConfig("pkg"), Table: t})
	}
	return cards
}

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

func describe(m *machine) []Card {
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
