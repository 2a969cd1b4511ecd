package manual

import (
	"fmt"
	"math"
	"slices"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/impl/all"
	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/rank"
)

func (r recorded) headline() string {
	widest := 0.0
	table := r.grid("vs structs", r.impls()[1:], func(ranking rank.Ranking, label string) string {
		speedup := ranking.Entry(label).Speedup
		widest = max(widest, speedup.Uncertainty())
		return speedup.Times()
	})
	if share := r.rankings()[0].IdleShare; share == nil || *share == 0 {
		r.Error("the recording met too little of an idle core: record again")
	}
	first := r.read("run.txt")[0]
	const method = "\nOne thread on an idle core of a shared %s, %s. " +
		"Medians of %s link orders; every 95%% interval is within ±%.1f%%.\n"
	return table + fmt.Sprintf(method,
		first.GetConfig("cpu"), first.GetConfig("go"), first.GetConfig(suite.LinkOrdersKey), math.Ceil(1000*widest)/10)
}

func (r recorded) pgo() string {
	var gains []float64
	changed := 0
	for _, ranking := range r.rankings() {
		for _, e := range ranking.Entries {
			if e.Variant != "pgo" {
				continue
			}
			plain := *ranking.Entry(e.Impl)
			gains = append(gains, e.SpeedupOver(plain).Median)
			if e.IsFasterThan(plain) || plain.IsFasterThan(e) {
				changed++
			}
		}
	}
	const sentence = "A profile-guided build runs at %.2f to %.2f times the plain build's speed; " +
		"%d of %d rows differ by more than noise and link order explain.\n"
	return fmt.Sprintf(sentence, slices.Min(gains), slices.Max(gains), changed, len(gains))
}

func (r recorded) steps() (text string) {
	for _, title := range []string{"shark/live", "stacks/mixed"} {
		t := ui.NewTable(title, "idea", "gain>", "over")
		for _, s := range r.ladder(title).Steps {
			gain := ""
			if s.Gain != nil {
				gain = s.Gain.Times()
			}
			t.Add(s.Label(), s.Idea, gain, s.After)
		}
		text += "\n" + t.Markdown()
	}
	return text[1:]
}

func (r recorded) neon() string {
	t := ui.NewTable("workload", "bitpack, instructions/case>", "neon>", "ratio>")
	for _, pair := range benchfile.GroupBy(r.read("neon.txt"), ".name,/workload") {
		if counts := benchfile.Values(pair, "instructions/case"); len(counts) == 2 {
			title := rank.PuzzleOf(pair[0]) + "/" + benchfile.Part(pair[0].Name, "workload")
			t.Add(title, ui.Number(counts[0]), ui.Number(counts[1]), fmt.Sprintf("%.2f", counts[1]/counts[0]))
		}
	}
	return t.Markdown()
}

func (r recorded) process() string {
	t := ui.NewTable("input", "solve, whole process>", "library, 2 threads vs 1>")
	for _, group := range benchfile.GroupBy(r.read("process.txt"), ".name") {
		name, puzzle := group[0].Name, rank.PuzzleOf(group[0])
		workload := puzzle + "/" + benchfile.Part(name, "workload")
		input := benchfile.Part(name, "cases") + " cases of " + workload
		elapsed := benchfile.SummaryOf(valuesWhere(group, "impl", "hybrid", "ns/op"))

		scaling := slices.DeleteFunc(r.read("scaling.txt"), func(result *benchfmt.Result) bool {
			return rank.PuzzleOf(result) != puzzle
		})
		oneThread := valuesWhere(scaling, "threads", "1", "ns/case")
		twoThreads := valuesWhere(scaling, "threads", "2", "ns/case")
		gain := benchfile.Ratio(oneThread, twoThreads)
		t.Add(input, ui.Time(elapsed.Median), fmt.Sprintf("%s× (%s)", ui.Number(gain.Median), gain.Range()))
	}
	return t.Markdown()
}

// valuesWhere returns the values in unit of the results whose names have the part key=value.
func valuesWhere(results []*benchfmt.Result, key, value, unit string) []float64 {
	matching := slices.DeleteFunc(slices.Clone(results), func(r *benchfmt.Result) bool {
		return benchfile.Part(r.Name, key) != value
	})
	return benchfile.Values(matching, unit)
}

func (r recorded) recommendations() string {
	var plain []rank.Ranking
	for _, ranking := range r.rankings() {
		ranking.Entries = slices.DeleteFunc(ranking.Entries, func(e rank.Entry) bool { return e.Variant != "" })
		plain = append(plain, ranking)
	}
	return rank.Recommend(plain, all.Implementations()).Table().Markdown()
}
