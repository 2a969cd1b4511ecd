package rank

import (
	"fmt"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/cli/ui"
)

// A Run is rankings and the machine that gave them.
type Run struct {
	Version  int               `json:"version"`
	Config   map[string]string `json:"config"`
	Baseline string            `json:"baseline"`
	Rankings []Ranking         `json:"workloads"`
}

// NewRun ranks the results of Measure.
func NewRun(results []*benchfmt.Result, baseline string) Run {
	run := Run{Version: 1, Config: map[string]string{}, Baseline: baseline, Rankings: Rank(results, baseline)}
	for _, setting := range results[0].Config {
		run.Config[setting.Key] = string(setting.Value)
	}
	return run
}

// Text returns r for a terminal.
func (r Run) Text(style ui.Style) string {
	var out strings.Builder
	for _, ranking := range r.Rankings {
		fmt.Fprintf(&out, "%s\n%s\n", style.Paint(ui.Bold, ranking.heading()), ranking.Table(r.Baseline).Text(style))
	}
	return out.String() + ui.Wrap(r.method())
}

// Markdown returns r for a page.
func (r Run) Markdown() string {
	var out strings.Builder
	for _, ranking := range r.Rankings {
		fmt.Fprintf(&out, "### %s\n\n%s\n", ui.EscapeMarkdown(ranking.heading()), ranking.Table(r.Baseline).Markdown())
	}
	return out.String() + ui.EscapeMarkdown(r.method()) + "\n"
}

func (r Run) method() string {
	first := r.Rankings[0].Entries[0]
	interval := "with 95% confidence intervals"
	if first.Time.Interval == nil {
		interval = "too few for an interval (that takes 6)"
	}
	return fmt.Sprintf("Every answer verified. Medians of %s, %s. One thread of %s, %s.",
		ui.Count(first.Samples, "sample"), interval, r.Config["cpu"], r.Config["go"])
}

func (r Ranking) heading() string {
	return fmt.Sprintf("%s (%s %s a case)", r.Title(), ui.Number(r.Work), r.WorkUnit)
}

// Table returns r's entries.
func (r Ranking) Table(baseline string) *ui.Table {
	t := ui.NewTable("impl", "time/case>", ">", "vs "+baseline+">", "allocs/case>", "B/case>", "")
	for _, e := range r.Entries {
		speedup, hits := "-", ""
		if e.Speedup != nil {
			speedup = ui.Number(e.Speedup.Median) + "×"
		}
		if e.HitRate != nil {
			hits = fmt.Sprintf("%.3f%% hits", 100**e.HitRate)
		}
		t.Add(e.Label(), ui.Time(e.Time.Median), e.Time.Spread(), speedup, Amount(e.Allocs), Amount(e.Bytes), hits)
	}
	return t
}

// Amount formats a count of allocations or bytes for each case, which may be missing.
func Amount(x *float64) string {
	switch {
	case x == nil:
		return "-"
	case 0 < *x && *x < 0.01:
		return "<0.01"
	}
	return ui.Number(*x)
}
