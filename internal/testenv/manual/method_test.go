package manual

import (
	"fmt"
	"slices"

	"github.com/aclements/go-moremath/stats"
	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/rank"
)

// agreement compares the speed-ups of plain runs, and of go test, with the recorded ones.
func (r recorded) agreement() string {
	impls := r.impls()[1:]
	headings := []string{"workload", "from"}
	for _, name := range append(slices.Clone(impls), "median") {
		headings = append(headings, name+">")
	}
	t := ui.NewTable(headings...)
	for _, ranking := range r.rankings() {
		for _, source := range [][2]string{{"run", "repeats.txt"}, {"go test", "gotest.txt"}} {
			times := r.medianTimes(source[1], ranking.Title())
			if len(times) == 0 {
				continue
			}
			var gaps []float64
			for _, name := range impls {
				gaps = append(gaps, times["structs"]/times[name]/ranking.Entry(name).Speedup.Median-1)
			}
			cells := []string{ranking.Title(), source[0]}
			for _, gap := range append(gaps, benchfile.SummaryOf(gaps).Median) {
				cells = append(cells, fmt.Sprintf("%+.1f%%", 100*gap))
			}
			t.Add(cells...)
		}
	}
	return t.Markdown()
}

// medianTimes returns each implementation's time on a workload, as the median over a file's runs.
func (r recorded) medianTimes(file, title string) map[string]float64 {
	byRun := map[string][]float64{}
	for _, samples := range benchfile.GroupBy(r.read(file), ".fullname,run") {
		if label := rank.LabelOf(samples[0]); rank.TitleOf(samples[0]) == title {
			byRun[label] = append(byRun[label], *benchfile.Median(samples, "ns/case"))
		}
	}
	times := map[string]float64{}
	for label, all := range byRun {
		times[label] = benchfile.SummaryOf(all).Median
	}
	return times
}

func (r recorded) repeats() string {
	runs := benchfile.GroupBy(r.read("repeats.txt"), "run")
	table, median := r.deviations(runs)
	text := table + fmt.Sprintf("\nThe median is %.1f%%.", median)
	idle := slices.DeleteFunc(slices.Clone(runs), func(run []*benchfmt.Result) bool {
		return slices.Contains(benchfile.Values(run, suite.IdleShareUnit), 0)
	})
	if len(idle) > 1 && len(idle) < len(runs) {
		_, median := r.deviations(idle)
		busy := ui.Count(len(runs)-len(idle), "run")
		text += fmt.Sprintf(" Without the %s that warned of a busy core, it is %.1f%%.", busy, median)
	}
	return text + "\n"
}

// deviations returns those of neighbouring implementations' ratios over runs, in percent, and their median.
func (r recorded) deviations(runs [][]*benchfmt.Result) (table string, median float64) {
	impls := r.impls()
	pairs := [][2]string{
		{"structs", "arena"},
		{"arena", "bitpack"},
		{"bitpack", "memo"},
		{impls[len(impls)-2], "hybrid"},
	}
	headings := []string{"standard deviation"}
	for _, pair := range pairs {
		headings = append(headings, pair[0]+"/"+pair[1]+">")
	}
	t := ui.NewTable(headings...)
	var all []float64
	for _, workload := range benchfile.GroupBy(slices.Concat(runs...), "/workload") {
		cells := []string{rank.TitleOf(workload[0])}
		for _, pair := range pairs {
			var ratios []float64
			for _, run := range benchfile.GroupBy(workload, "run") {
				ratios = append(ratios, rank.NewRanking(run, pair[0]).Entry(pair[1]).Speedup.Median)
			}
			deviation := 100 * stats.StdDev(ratios) / stats.Mean(ratios)
			all = append(all, deviation)
			cells = append(cells, fmt.Sprintf("%.1f%%", deviation))
		}
		t.Add(cells...)
	}
	return t.Markdown(), benchfile.SummaryOf(all).Median
}
