package latency

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite"
)

// Text returns r for a terminal.
func (r Run) Text(style ui.Style) string {
	var out strings.Builder
	for _, group := range suite.ByWorkload(r.Series) {
		w := group[0].Workload
		heading := fmt.Sprintf("%s (%s, each called %d times)", w, ui.Count(w.Size, "case"), len(group[0].passes))
		fmt.Fprintf(&out, "%s\n%s\n%s\n", style.Paint(ui.Bold, heading), r.table(group).Text(style), histogram(group).Text(style))
	}
	out.WriteString(ui.Wrap(`Percentiles and histograms are of the cases' own times: each case's fastest call. ` +
		`"worst call" is the slowest of all calls, and "delayed" the share that an interruption or a collection made over three times as slow as their case. ` +
		`With fewer than 1000 cases, p99.9 is the maximum.`))
	out.WriteString("\n" + ui.Wrap(fmt.Sprintf("The timer is %s: floor %s, resolution %s. The floor is not subtracted; ~ marks a figure under %d times either.",
		r.Timer.Name, ui.Time(r.Timer.Floor), ui.Time(r.Timer.Resolution), nearFactor)))
	return out.String()
}

func (r Run) table(group []Series) *ui.Table {
	headings := []string{"impl"}
	for _, p := range Percentiles() {
		headings = append(headings, p.Name+">")
	}
	t := ui.NewTable(append(headings, "worst call>", "delayed>")...)
	for _, s := range group {
		cells, cases := []string{s.Impl.Name}, sorted(own(s.passes))
		for _, p := range Percentiles() {
			cells = append(cells, r.Timer.Figure(percentile(cases, p.PerMille)))
		}
		t.Add(append(cells, r.Timer.Figure(slices.Max(slices.Concat(s.passes...))), fmt.Sprintf("%.2f%%", 100*s.interrupted()))...)
	}
	return t
}

// histogram draws a line of bars for each series, over one logarithmic axis.
func histogram(group []Series) *ui.Table {
	const columns = 56
	decade := func(ns float64) float64 { return math.Log10(max(ns, 1)) }
	low, high := math.Inf(1), 0.0
	for _, s := range group {
		times := own(s.passes)
		low, high = min(low, math.Floor(decade(slices.Min(times)))), max(high, math.Floor(decade(slices.Max(times)))+1)
	}
	perDecade := columns / int(high-low)

	var axis strings.Builder
	for d := low; d <= high; d++ {
		fmt.Fprintf(&axis, "%-*s", perDecade, "|"+ui.RoundTime(math.Pow(10, d)))
	}
	t := ui.NewTable("", strings.TrimSpace(axis.String()))
	for _, s := range group {
		counts := make([]int, perDecade*int(high-low))
		for _, ns := range own(s.passes) {
			counts[int((decade(ns)-low)*float64(perDecade))]++
		}
		t.Add(s.Impl.Name, bars(counts))
	}
	return t
}

// bars rounds up, so that a lone outlier shows.
func bars(counts []int) string {
	heights, tallest := []rune(" ▁▂▃▄▅▆▇█"), slices.Max(counts)
	line := make([]rune, len(counts))
	for i, count := range counts {
		line[i] = heights[(count*(len(heights)-1)+tallest-1)/tallest]
	}
	return string(line)
}
