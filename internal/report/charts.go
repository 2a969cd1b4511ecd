package report

import (
	"math"
	"strconv"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/chart"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite/latency"
	"github.com/boardbench/boardbench/internal/suite/rank"
)

// byWorkload groups the results of one family.
const byWorkload = ".name,/workload"

// rankings ranks the implementations on each workload. It omits a build variant
// if the plain build was measured too, as variantSection compares those.
func (b *builder) rankings(m *machine) []rank.Ranking {
	rankings := rank.Rank(m.of(throughput), b.impls[0])
	for i, r := range rankings {
		rankings[i].Entries = filter(r.Entries, func(e rank.Entry) bool { return plainBuild(r, e) == nil })
		rankings[i].MarkTies()
	}
	return rankings
}

func timesLabel(x float64) string { return strconv.FormatFloat(x, 'g', 6, 64) + "×" }

func (b *builder) speedupCards(m *machine) (cards []Card) {
	for _, r := range b.rankings(m) {
		var bars []chart.Bar
		for _, e := range r.Entries {
			bar := ratioBar(e.Label(), *e.Speedup, 1, b.styleOf(e.Impl))
			if e.TiedWith != "" {
				bar.Text = "≈ " + bar.Text
			}
			bars = append(bars, bar)
		}
		frame := chart.Frame{
			Title:    r.Title(),
			Subtitle: joinLabels(m.label, "speed-up over "+r.Baseline+", log scale"),
		}
		svg := chart.LogBars(frame, bars, 1, timesLabel)
		cards = append(cards, Card{Title: r.Title(), Table: speedTable(r), svg: svg})
	}
	return cards
}

// ratioBar returns the bar of a ratio, which starts at from.
func ratioBar(label string, ratio benchfile.Summary, from float64, style chart.Style) chart.Bar {
	bar := chart.Bar{
		Label:  label,
		Text:   ratio.Times(),
		From:   from,
		Value:  from * ratio.Median,
		Style:  style,
		IsLoss: ratio.Median < 1,
	}
	if interval := ratio.Interval; interval != nil {
		bar.Low = from * interval.Low
		bar.High = from * interval.High
		bar.IsLoss = interval.High < 1
	}
	return bar
}

func speedTable(r rank.Ranking) *ui.Table {
	baseline := *r.Entry(r.Baseline)
	headings := []string{"impl", "time/case>", ">", "vs " + r.Baseline + ">", "interval>", ""}
	hasBusy := baseline.BusySpeedupOver(baseline) != nil
	if hasBusy {
		headings = append(headings, "on a busy core>")
	}
	t := ui.NewTable(headings...)
	for _, e := range r.Entries {
		cells := []string{
			e.Label(), ui.Time(e.Time.Median), e.Time.Spread(), e.Speedup.Times(), r.IntervalOf(e), e.TieMark(),
		}
		if hasBusy {
			busyCell := "-"
			if busy := e.BusySpeedupOver(baseline); busy != nil {
				busyCell = busy.Times()
			}
			cells = append(cells, busyCell)
		}
		t.Add(cells...)
	}
	return t
}

// A column is a position on a line chart's x axis, with a function that gives an implementation's time there.
type column struct {
	chart.Tick
	time func(samples []*benchfmt.Result) (benchfile.Summary, bool)
}

func (b *builder) latencyCards(m *machine) (cards []Card) {
	var columns []column
	for i, p := range latency.Percentiles() {
		columns = append(columns, column{
			chart.Tick{X: math.Exp2(float64(i)), Label: p.Name}, // evenly spaced
			func(samples []*benchfmt.Result) (benchfile.Summary, bool) {
				return benchfile.Summarize(samples, p.Unit())
			},
		})
	}
	for _, group := range benchfile.GroupBy(m.of(latencies), byWorkload) {
		subtitle := joinLabels(m.label, "time of one call, log scale")
		cards = append(cards, b.lineCard(group, "cases", subtitle, columns))
	}
	return cards
}

// lineCard charts one workload's results, with a line for each implementation.
func (b *builder) lineCard(results []*benchfmt.Result, axis, subtitle string, columns []column) Card {
	headings := []string{axis}
	var ticks []chart.Tick
	var cells [][]string
	for _, c := range columns {
		ticks = append(ticks, c.Tick)
		cells = append(cells, []string{c.Label})
	}
	var lines []chart.Line
	for _, samples := range benchfile.GroupBy(results, rank.ByLabel) {
		impl := benchfile.Part(samples[0].Name, "impl")
		line := chart.Line{Label: rank.LabelOf(samples[0]), Style: b.styleOf(impl)}
		floor, _ := benchfile.Summarize(samples, "floor-ns")
		for i, c := range columns {
			text := "-"
			if time, ok := c.time(samples); ok && drawable(time.Median) {
				line.Points = append(line.Points, chart.Point{X: c.X, Y: time.Median})
				text = latency.Timer{Floor: floor.Median}.Figure(time.Median)
			}
			cells[i] = append(cells[i], text)
		}
		lines = append(lines, line)
		headings = append(headings, line.Label+">")
	}
	t := ui.NewTable(headings...)
	for _, row := range cells {
		t.Add(row...)
	}
	title := rank.TitleOf(results[0])
	frame := chart.Frame{Title: title, Subtitle: subtitle}
	return Card{Title: title, Table: t, svg: chart.Lines(frame, lines, ticks, ui.RoundTime)}
}
