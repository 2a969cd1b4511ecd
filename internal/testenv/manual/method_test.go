package manual

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/aclements/go-moremath/stats"
	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/rank"
)

func (r recorded) agreement() string {
	// fastest returns each row's least median, over the groups of its samples that fields make.
	fastest := func(file, fields string) map[string]float64 {
		least := map[string]float64{}
		for _, samples := range benchfile.GroupBy(r.read(file), fields) {
			row := rank.TitleOf(samples[0]) + rank.LabelOf(samples[0])
			time := *benchfile.Median(samples, "ns/case")
			least[row] = min(cmp.Or(least[row], time), time)
		}
		return least
	}
	ours, theirs := fastest("repeats.txt", ".fullname,run"), fastest("gotest.txt", ".fullname,run")
	headings := []string{"run, against go test"}
	for _, name := range r.impls() {
		headings = append(headings, name+">")
	}
	t := ui.NewTable(headings...)
	for _, title := range []string{"shark/live", "stacks/long"} {
		cells := []string{title}
		for _, name := range r.impls() {
			cells = append(cells, fmt.Sprintf("%+.1f%%", 100*(ours[title+name]/theirs[title+name]-1)))
		}
		t.Add(cells...)
	}
	return t.Markdown()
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
