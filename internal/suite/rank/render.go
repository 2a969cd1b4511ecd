package rank

import (
	"fmt"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite"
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
	rankings := Rank(results, baseline)
	return Run{Version: 1, Config: ConfigOf(results[0]), Baseline: rankings[0].Baseline, Rankings: rankings}
}

// ConfigOf returns the settings that r was measured under.
func ConfigOf(r *benchfmt.Result) map[string]string {
	config := map[string]string{}
	for _, setting := range r.Config {
		config[setting.Key] = string(setting.Value)
	}
	return config
}

// Text returns r for a terminal.
func (r Run) Text(style ui.Style) string {
	var out strings.Builder
	for _, ranking := range r.Rankings {
		fmt.Fprintf(&out, "%s\n%s\n", style.Paint(ui.Bold, ranking.heading()), ranking.Table().Text(style))
	}
	if command := PairCommand(r.Rankings); command != "" {
		out.WriteString(ui.Wrap(TieNote) + "  " + command + "\n\n")
	}
	return out.String() + ui.Wrap(Method(r.Rankings[0].Entries[0].Samples, r.Config))
}

// Markdown returns r for a page.
func (r Run) Markdown() string {
	var out strings.Builder
	for _, ranking := range r.Rankings {
		fmt.Fprintf(&out, "### %s\n\n%s\n", ui.EscapeMarkdown(ranking.heading()), ranking.Table().Markdown())
	}
	if command := PairCommand(r.Rankings); command != "" {
		out.WriteString(ui.EscapeMarkdown(TieNote+" "+command) + "\n\n")
	}
	return out.String() + ui.EscapeMarkdown(Method(r.Rankings[0].Entries[0].Samples, r.Config)) + "\n"
}

// PlainC is the name under which the C program is recorded. It is no benchmark of the suite.
const PlainC = "c"

// TieNote explains the mark on ties, and leads up to the PairCommand.
const TieNote = "≈ marks a row that is too close to the one above to tell them apart. In a clone of boardbench, compare can settle that:"

// PairCommand returns the command that settles the first tie, or "" if there is none.
func PairCommand(rankings []Ranking) string {
	for _, r := range rankings {
		for _, e := range r.Entries {
			if e.TiedWith == "" || e.TiedWith == PlainC || e.Impl == PlainC {
				continue
			}
			pattern := strings.ToUpper(r.Puzzle[:1]) + r.Puzzle[1:] + "$"
			if r.Workload != suite.InputName {
				pattern += "/" + r.Workload
			}
			return "boardbench compare --pair " + ui.ShellWord("impl="+e.TiedWith+","+e.Label()) + " --bench " + ui.ShellWord(pattern)
		}
	}
	return ""
}

// Method says how a run's figures were taken.
func Method(samples int, config map[string]string) string {
	interval := "with 95% confidence intervals"
	if samples < benchfile.LeastForInterval {
		interval = fmt.Sprintf("too few for an interval (that takes %d)", benchfile.LeastForInterval)
	}
	return fmt.Sprintf("Every answer verified. Medians of %s, %s. One thread of %s, %s.", ui.Count(samples, "sample"), interval, config["cpu"], config["go"])
}

func (r Ranking) heading() string {
	return fmt.Sprintf("%s (%s %s a case)", r.Title(), ui.Number(r.Work), r.WorkUnit)
}

// Table returns r's entries.
func (r Ranking) Table() *ui.Table {
	t := ui.NewTable("impl", "time/case>", ">", "vs "+r.Baseline+">", "allocs/case>", "B/case>", "")
	for _, e := range r.Entries {
		var notes []string
		if e.TiedWith != "" {
			notes = append(notes, "≈ "+e.TiedWith)
		}
		if e.HitRate != nil {
			notes = append(notes, fmt.Sprintf("%.3f%% hits", 100**e.HitRate))
		}
		t.Add(e.Label(), ui.Time(e.Time.Median), e.Time.Spread(), ui.Number(e.Speedup.Median)+"×", Amount(e.Allocs), Amount(e.Bytes), strings.Join(notes, ", "))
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
