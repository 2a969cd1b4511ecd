package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite/rank"
)

func (b *builder) sections() []Section {
	speed := fmt.Sprintf("How many times faster than %s each implementation solves a workload, on a logarithmic scale. Longer is faster; a whisker is the confidence interval.", b.impls[0])
	if slices.ContainsFunc(b.machines, func(m *machine) bool { return m.config("cc") != "" }) {
		speed += fmt.Sprintf(" %q is an outside baseline in plain C.", outsideBaseline)
	}
	return []Section{
		{Title: "Speed", Intro: speed, Cards: b.cards("speedup", b.speedups)},
		{Title: "Allocations", Intro: "Heap allocations for each case, once a solver is warm.", Cards: b.cards("allocs", b.allocations)},
		{Title: "Latency", Intro: "The time of a call with one case, by percentile of the cases. Lower is faster. A case's time is its fastest repeat, which leaves interruptions out. In the figures, ~ marks a time near the timer's floor.", Cards: b.cards("latency", b.latencies)},
		{Title: "Batch size", Intro: "Time per case against the number of cases in a call. Lower is faster. Vectors pay from where their line crosses the scalar ones.", Cards: b.cards("batch", b.scaling(batches, "batch", "time per case, by cases in a call"))},
		{Title: "Threads", Intro: "Time per case against the number of threads that share one large batch.", Cards: b.cards("threads", b.scaling(threads, "threads", "time per case, by threads"))},
		{Title: "Build variants", Intro: "The same code built another way; pgo is profile-guided optimisation. Above 1× the variant is faster, and an interval that spans 1× shows no difference.", Cards: b.cards("variants", b.variants)},
		{Title: "Other benchmarks", Intro: "The remaining results in the files.", Cards: b.cards("other", others), Wide: true},
		{Title: "Machine and method", Intro: method, Cards: b.cards("machine", describe)},
	}
}

const method = "Figures are medians, with 95% confidence intervals where there are six samples or more. " +
	"A ratio's interval sets each end of one time's interval against the far end of the other's. " +
	"In boardbench's own benchmarks an op is one pass over a workload, with every answer verified. " +
	"Results from different machines or files stand side by side and are never pooled."

func (b *builder) variants(m *machine) (cards []Card) {
	for _, ranking := range rank.Rank(m.of(throughput), b.impls[0]) {
		t := ui.NewTable("build", "time/case>", "vs plain>", "interval>")
		for _, e := range ranking.Entries {
			if plain := plainBuild(ranking, e); plain != nil {
				gain, interval := plain.Time.Over(e.Time), "?"
				if gain.Interval != nil {
					interval = fmt.Sprintf("%.2f–%.2f", gain.Interval.Low, gain.Interval.High)
				}
				t.Add(e.Label(), ui.Time(e.Time.Median), fmt.Sprintf("%.2f×", gain.Median), interval)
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
	if i := slices.IndexFunc(r.Entries, func(other rank.Entry) bool { return other.Label() == e.Impl }); i >= 0 && e.Variant != "" {
		return &r.Entries[i]
	}
	return nil
}

func others(m *machine) (cards []Card) {
	for _, pkg := range benchfile.GroupBy(m.of(other), func(r *benchfmt.Result) string { return r.GetConfig("pkg") }) {
		t := ui.NewTable("benchmark", "time/op>", ">", "time/case>", "B/op>", "allocs/op>", "samples>")
		name := func(r *benchfmt.Result) string { return joinWords(r.Name.String(), r.GetConfig("variant")) }
		for _, samples := range benchfile.GroupBy(pkg, name) {
			median := func(unit string, format func(float64) string) string {
				if s, ok := benchfile.Summarize(samples, unit); ok {
					return format(s.Median)
				}
				return "-"
			}
			time, _ := benchfile.Summarize(samples, "ns/op")
			whole := func(x float64) string { return fmt.Sprintf("%.0f", x) }
			t.Add(name(samples[0]), median("ns/op", ui.Time), time.Spread(), median("ns/case", ui.Time),
				median("B/op", whole), median("allocs/op", whole), strconv.Itoa(len(samples)))
		}
		cards = append(cards, Card{Title: pkg[0].GetConfig("pkg"), Table: t})
	}
	return cards
}

func describe(m *machine) []Card {
	t := ui.NewTable("setting", "value")
	for _, key := range append(slices.Clone(identityKeys), "cc") {
		if value := m.config(key); value != "" {
			t.Add(key, value)
		}
	}
	for _, group := range benchfile.GroupBy(m.results, func(r *benchfmt.Result) string { return benchfile.Part(r.Name, "workload") }) {
		if workload := benchfile.Part(group[0].Name, "workload"); workload != "" {
			t.Add(benchfile.WorkloadKey(workload), cmp.Or(benchfile.WorkloadHash(group[0]), "no hash"))
		}
	}
	t.Add("files", strings.Join(m.files, ", "))
	return []Card{{Table: t}}
}
