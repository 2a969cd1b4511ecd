package latency

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

const columnsNote = `Percentiles and histograms use each case's fastest call. ` +
	`"worst call" is the slowest of all calls. ` +
	`"delayed" is the share of calls that an interruption or a collection made ` +
	`over three times as slow as their case's fastest call. ` +
	`With fewer than 1000 cases, p99.9 is the maximum.`

// Text formats r for a terminal.
func (r Run) Text(style ui.Style) string {
	var out strings.Builder
	for _, group := range suite.ByWorkload(r.Series) {
		w := group[0].Workload
		heading := fmt.Sprintf("%s (%s, each called %d times)", w, ui.Count(w.Size, "case"), len(group[0].passes))
		fmt.Fprintln(&out, style.Paint(ui.Bold, heading))
		fmt.Fprintln(&out, r.table(group).Text(style))
		fmt.Fprintln(&out, histogram(group).Text(style))
	}
	fmt.Fprintln(&out, ui.Wrap(columnsNote))
	out.WriteString(ui.Wrap(r.timerNote()))
	return out.String()
}

func (r Run) timerNote() string {
	const note = "The timer is %s: floor %s, resolution %s. " +
		"The floor is not subtracted; ~ marks a figure under %d times the floor or the resolution."
	return fmt.Sprintf(note, r.Timer.Name, ui.Time(r.Timer.Floor), ui.Time(r.Timer.Resolution), minPreciseMultiple)
}

func (r Run) table(group []Series) *ui.Table {
	t := ui.NewTable("impl")
	for _, s := range group {
		cases := sorted(fastestPerCase(s.passes))
		for _, p := range Percentiles() {
			t.Set(s.Impl.Name, p.Name+">", r.Timer.Figure(percentile(cases, p.PerMille)))
		}
		t.Set(s.Impl.Name, "worst call>", r.Timer.Figure(slices.Max(slices.Concat(s.passes...))))
		t.Set(s.Impl.Name, "delayed>", fmt.Sprintf("%.2f%%", 100*s.interruptedShare()))
	}
	return t
}

// histogram draws a line of bars for each series, over one logarithmic axis.
func histogram(group []Series) *ui.Table {
	const columns = 56
	decade := func(ns float64) float64 { return math.Log10(max(ns, 1)) }
	low, high := math.Inf(1), 0.0 // the ends of the axis, as powers of ten
	for _, s := range group {
		times := fastestPerCase(s.passes)
		low = min(low, math.Floor(decade(slices.Min(times))))
		high = max(high, math.Floor(decade(slices.Max(times)))+1)
	}
	perDecade := columns / int(high-low)

	var axis strings.Builder
	for d := low; d <= high; d++ {
		fmt.Fprintf(&axis, "%-*s", perDecade, "|"+ui.RoundTime(math.Pow(10, d)))
	}
	t := ui.NewTable("", strings.TrimSpace(axis.String()))
	for _, s := range group {
		counts := make([]int, perDecade*int(high-low))
		for _, ns := range fastestPerCase(s.passes) {
			column := int((decade(ns) - low) * float64(perDecade))
			counts[column]++
		}
		t.Add(s.Impl.Name, bars(counts))
	}
	return t
}

// bars draws one bar per count. Heights are rounded up, so that a single outlier is visible.
func bars(counts []int) string {
	glyphs := []rune(" ▁▂▃▄▅▆▇█")
	maxHeight := len(glyphs) - 1
	maxCount := slices.Max(counts)
	return string(seq.Map(counts, func(count int) rune { return glyphs[(count*maxHeight+maxCount-1)/maxCount] }))
}
