package report

import (
	"cmp"
	"fmt"
	"slices"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/chart"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite/latency"
	"github.com/boardbench/boardbench/internal/suite/rank"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

func (b *builder) latency() Section {
	s := Section{
		Question: "How long does a single call take?",
		Caption: "The time of a call with one case, at several percentiles of the cases; lower is faster. " +
			"Each case counts with its fastest time, which excludes interruptions.",
		Notes: []string{"~ marks a time close to the shortest that the timer can measure."},
	}
	return b.fill(s, "latency", func(m *machine) (answer string, cards []Card) {
		for _, results := range benchfile.GroupBy(m.of(latencies), ".name,/workload") {
			title := rank.TitleOf(results[0])
			lines, t := b.latencyLines(results)
			ticks := seq.Map(t.Rows, func(row ui.Row) string { return row.Cells[0] })
			if timed := seq.Filter(lines, func(l chart.Line) bool { return l.Values[0] > 0 }); len(timed) > 0 {
				best := slices.MinFunc(timed, byMedian)
				const format = "On %s, the median call is fastest with %s: %s."
				answer = cmp.Or(answer, fmt.Sprintf(format, title, best.Label, ui.Time(best.Values[0])))
			}
			frame := chart.Frame{Title: title, Subtitle: joinLabels(m.label, "time of one call, log scale")}
			cards = append(cards, Card{Title: title, Table: t, SVG: chart.Lines(frame, lines, ticks, ui.RoundTime)})
		}
		return answer, cards
	})
}

// latencyLines returns a line and a column for each implementation, with a point and a row for each percentile.
func (b *builder) latencyLines(results []*benchfmt.Result) (lines []chart.Line, t *ui.Table) {
	t = ui.NewTable("cases")
	for _, samples := range benchfile.GroupBy(results, rank.ByLabel) {
		line := chart.Line{Label: rank.LabelOf(samples[0]), Style: b.styleOf(benchfile.Part(samples[0].Name, "impl"))}
		floor, _ := benchfile.Summarize(samples, "floor-ns")
		for _, p := range latency.Percentiles() {
			text, value := "-", 0.0
			if time, ok := benchfile.Summarize(samples, p.Unit()); ok && drawable(time.Median) {
				text, value = latency.Timer{Floor: floor.Median}.Figure(time.Median), time.Median
			}
			t.Set(p.Name, line.Label+">", text)
			line.Values = append(line.Values, value)
		}
		lines = append(lines, line)
	}
	return lines, t
}

func byMedian(a, b chart.Line) int { return cmp.Compare(a.Values[0], b.Values[0]) }
