package manual

import (
	"fmt"
	"math"
	"slices"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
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
	const method = "\nOne thread on an idle core of a shared %s, %s. Every 95%% interval is within ±%.1f%%.\n"
	return table + fmt.Sprintf(method, first.GetConfig("cpu"), first.GetConfig("go"), math.Ceil(1000*widest)/10)
}

func (r recorded) againstC() string {
	return r.grid("workload", []string{"hybrid vs c", "from algorithm", "from data layout"}, func(ranking rank.Ranking, label string) string {
		algorithm, c := r.ladder(ranking.Title()).ShortcutGain(), ranking.Entry(rank.PlainC)
		switch {
		case label == "from algorithm":
			return ui.Number(algorithm) + "×"
		case label == "from data layout" && c != nil:
			return ui.Number(ranking.Entry("hybrid").Over(*c).Median/algorithm) + "×"
		}
		return over(ranking, "hybrid", rank.PlainC)
	})
}

func (r recorded) times() string {
	return r.grid("workload", append([]string{rank.PlainC}, r.impls()...), func(ranking rank.Ranking, label string) string {
		if ranking.Entry(label) == nil {
			return "-"
		}
		return ui.Time(ranking.Entry(label).Time.Median)
	})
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
			gains = append(gains, e.Over(plain).Median)
			if e.Beats(plain) || plain.Beats(e) {
				changed++
			}
		}
	}
	const sentence = "It runs at %.2f to %.2f times the plain build's speed. The difference is surely over 3%% in %d of %d rows.\n"
	return fmt.Sprintf(sentence, slices.Min(gains), slices.Max(gains), changed, len(gains))
}

func (r recorded) hits() string {
	return r.grid("workload", []string{"look-ups that hit", "memo vs bitpack"}, func(ranking rank.Ranking, label string) string {
		if label == "look-ups that hit" {
			return rank.HitRate(*ranking.Entry("memo").HitRate)
		}
		return over(ranking, "memo", "bitpack")
	})
}

func (r recorded) steps() (text string) {
	for _, title := range []string{"shark/live", "stacks/mixed"} {
		t := ui.NewTable(title, "idea", "gain>", "over", "allocations>")
		for _, s := range r.ladder(title).Steps {
			gain := ""
			if s.Gain != nil {
				gain = s.Gain.Times()
			}
			t.Add(s.Label(), s.Idea, gain, s.After, rank.Amount(s.Allocs))
		}
		text += "\n" + t.Markdown()
	}
	return text[1:]
}

func (r recorded) counts() string {
	t, source := ui.NewTable("workload", "step", "instructions>", "mispredicts>", "instructions/ns>"), "The run was recorded without counts."
	for _, title := range []string{"shark/live", "stacks/long"} {
		l := r.ladder(title)
		for _, s := range l.Steps {
			if s.Counts != nil && !slices.Contains([]string{"pool", "undo", "bytes", "memo", "border", "cycles", "handover", "grouping"}, s.Name) {
				t.Add(l.Title(), s.Name, ui.Number(s.Counts.Instructions), ui.Number(s.Counts.Mispredicts), fmt.Sprintf("%.1f", s.Counts.Instructions/s.Time.Median))
				source = s.Counts.Source()
			}
		}
	}
	return t.Markdown() + "\n" + source + "\n"
}

func (r recorded) neon() string {
	t := ui.NewTable("workload", "bitpack, instructions a case>", "neon>", "share>")
	for _, pair := range benchfile.GroupBy(r.read("neon.txt"), ".name,/workload") {
		if counts := benchfile.Values(pair, "instructions/case"); len(counts) == 2 {
			t.Add(rank.PuzzleOf(pair[0])+"/"+benchfile.Part(pair[0].Name, "workload"), ui.Number(counts[0]), ui.Number(counts[1]), fmt.Sprintf("%.2f", counts[1]/counts[0]))
		}
	}
	return t.Markdown()
}

func (r recorded) process() string {
	values := func(results []*benchfmt.Result, unit, key, value string) []float64 {
		return benchfile.Values(slices.DeleteFunc(slices.Clone(results), func(r *benchfmt.Result) bool { return benchfile.Part(r.Name, key) != value }), unit)
	}
	t := ui.NewTable("input", "solve, whole process>", "library, 2 threads vs 1>")
	for _, group := range benchfile.GroupBy(r.read("process.txt"), ".name") {
		name, puzzle := group[0].Name, rank.PuzzleOf(group[0])
		scaling := slices.DeleteFunc(r.read("scaling.txt"), func(r *benchfmt.Result) bool { return rank.PuzzleOf(r) != puzzle })
		threads := benchfile.Ratio(values(scaling, "ns/case", "threads", "1"), values(scaling, "ns/case", "threads", "2"))
		t.Add(fmt.Sprintf("%s cases of %s/%s", benchfile.Part(name, "cases"), puzzle, benchfile.Part(name, "workload")),
			ui.Time(benchfile.SummaryOf(values(group, "ns/op", "impl", "hybrid")).Median), fmt.Sprintf("%s× (%s)", ui.Number(threads.Median), threads.Range()))
	}
	return t.Markdown()
}
