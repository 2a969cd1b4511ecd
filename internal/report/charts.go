package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/report/chart"
	"github.com/boardbench/boardbench/internal/suite/latency"
	"github.com/boardbench/boardbench/internal/suite/rank"
)

// byWorkload groups the results of one family.
const byWorkload = ".name,/workload"

func titleOf(r *benchfmt.Result) string {
	return rank.PuzzleOf(r) + "/" + benchfile.Part(r.Name, "workload")
}

// rankings leaves variants to their own section, unless they are all there is.
func (b *builder) rankings(m *machine) []rank.Ranking {
	rankings := rank.Rank(m.of(throughput), b.impls[0])
	for i, r := range rankings {
		rankings[i].Entries = slices.DeleteFunc(slices.Clone(r.Entries), func(e rank.Entry) bool { return plainBuild(r, e) != nil })
		rankings[i].MarkTies()
	}
	return rankings
}

func timesLabel(x float64) string { return strconv.FormatFloat(x, 'g', 6, 64) + "×" }

func (b *builder) speedups(m *machine) (cards []Card) {
	for _, r := range b.rankings(m) {
		var bars []chart.Bar
		t := ui.NewTable("impl", "time/case>", ">", "vs "+r.Baseline+">", "")
		for _, e := range r.Entries {
			bar := chart.Bar{Label: e.Label(), Text: ui.Number(e.Speedup.Median) + "×", Value: e.Speedup.Median, Look: b.look(e.Impl)}
			if interval := e.Speedup.Interval; interval != nil {
				bar.Low, bar.High = interval.Low, interval.High
			}
			t.Add(e.Label(), ui.Time(e.Time.Median), e.Time.Spread(), bar.Text, "")
			if e.TiedWith != "" {
				bar.Text, t.Rows[len(bars)].Cells[4] = "≈ "+bar.Text, "≈ "+e.TiedWith
			}
			bars = append(bars, bar)
		}
		frame := chart.Frame{Title: r.Title(), Subtitle: joinWords(m.label, "speed-up over "+r.Baseline+", log scale")}
		cards = append(cards, Card{Title: r.Title(), Table: t, svg: chart.LogBars(frame, bars, 1, timesLabel)})
	}
	return cards
}

func (b *builder) allocations(m *machine) (cards []Card) {
	for _, r := range b.rankings(m) {
		var bars []chart.Bar
		t := ui.NewTable("impl", "allocs/case>", "B/case>")
		for _, e := range r.Entries {
			if e.Allocs != nil {
				bars = append(bars, chart.Bar{Label: e.Label(), Text: rank.Amount(e.Allocs), Value: max(*e.Allocs, 0), Look: b.look(e.Impl)})
				t.Add(e.Label(), rank.Amount(e.Allocs), rank.Amount(e.Bytes))
			}
		}
		if len(bars) > 0 {
			frame := chart.Frame{Title: r.Title(), Subtitle: joinWords(m.label, "allocations per case")}
			cards = append(cards, Card{Title: r.Title(), Table: t, svg: chart.LinearBars(frame, bars)})
		}
	}
	return cards
}

// A column is one place on a line chart's axis, and how to get an implementation's time there.
type column struct {
	chart.Tick
	time func(samples []*benchfmt.Result) (benchfile.Summary, bool)
}

func (b *builder) latencies(m *machine) (cards []Card) {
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
		cards = append(cards, b.lineCard(group, "cases", joinWords(m.label, "time of one call, log scale"), columns))
	}
	return cards
}

// scaling charts the time per case against the number in a part of the name.
func (b *builder) scaling(f family, key, subtitle string) func(*machine) []Card {
	return func(m *machine) (cards []Card) {
		for _, group := range benchfile.GroupBy(m.of(f), byWorkload) {
			var sizes []float64
			for _, r := range group {
				sizes = append(sizes, numberIn(r, key))
			}
			var columns []column
			for _, size := range slices.Compact(slices.Sorted(slices.Values(sizes))) {
				columns = append(columns, column{
					chart.Tick{X: size, Label: fmt.Sprintf("%.0f", size)},
					func(samples []*benchfmt.Result) (benchfile.Summary, bool) {
						return benchfile.Summarize(only(samples, func(r *benchfmt.Result) bool { return numberIn(r, key) == size }), "ns/case")
					},
				})
			}
			cards = append(cards, b.lineCard(group, key, joinWords(m.label, subtitle+", log scales"), columns))
		}
		return cards
	}
}

func (b *builder) lineCard(results []*benchfmt.Result, axis, subtitle string, columns []column) Card {
	headings := []string{axis}
	var ticks []chart.Tick
	var cells [][]string
	for _, c := range columns {
		ticks, cells = append(ticks, c.Tick), append(cells, []string{c.Label})
	}
	var lines []chart.Line
	for _, samples := range benchfile.GroupBy(results, rank.ByLabel) {
		line := chart.Line{Label: rank.LabelOf(samples[0]), Look: b.look(benchfile.Part(samples[0].Name, "impl"))}
		floor, _ := benchfile.Summarize(samples, "floor-ns")
		for i, c := range columns {
			text := "-"
			if time, ok := c.time(samples); ok && drawable(time.Median) {
				line.Points = append(line.Points, chart.Point{X: c.X, Y: time.Median})
				text = latency.Timer{Floor: floor.Median}.Figure(time.Median)
			}
			cells[i] = append(cells[i], text)
		}
		lines, headings = append(lines, line), append(headings, line.Label+">")
	}
	t := ui.NewTable(headings...)
	for _, row := range cells {
		t.Add(row...)
	}
	title := titleOf(results[0])
	return Card{Title: title, Table: t, svg: chart.Lines(chart.Frame{Title: title, Subtitle: subtitle}, lines, ticks, ui.RoundTime)}
}
