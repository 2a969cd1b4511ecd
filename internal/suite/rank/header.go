package rank

import (
	"fmt"
	"slices"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite"
)

// A Header is what every view of a run says about how it was measured, and how far to trust it.
type Header struct {
	Version  int               `json:"version"`
	Config   map[string]string `json:"config"`
	Warnings []string          `json:"warnings,omitempty"`

	IsPrecise bool `json:"-"` // every ratio is within the precision that was asked for

	method, core string
	times        []benchfile.Summary // of each row
}

// unstableFrom is the uncertainty above which a figure gets a warning, unless a precision is asked for.
const unstableFrom = 0.1

// NewHeader describes results.
func NewHeader(results []*benchfmt.Result) Header {
	h := Header{Version: 1, Config: map[string]string{}}
	for _, setting := range results[0].Config {
		h.Config[setting.Key] = string(setting.Value)
	}
	var samples []int
	var idleShares []float64
	for _, row := range benchfile.GroupBy(results, ".fullname,variant") {
		time, _ := benchfile.Summarize(row, "ns/case")
		h.times, samples = append(h.times, time), append(samples, len(row))
		idleShares = append(idleShares, benchfile.Values(row[:1], suite.IdleShareUnit)...)
	}
	h.method = method(slices.Min(samples), slices.Max(samples), h.Config)
	h.describeCore(idleShares)
	return h
}

// Judge warns if a view's ratios are too uncertain. precision is a fraction, or 0 if none is asked for.
func (h *Header) Judge(ratios []benchfile.Summary, precision float64) {
	if precision == 0 {
		h.WarnIfUnstable(ratios, "Stop other work, or add --precision 2.")
		return
	}
	if len(ratios) == 0 {
		ratios = h.times
	}
	wide := countWider(ratios, precision)
	h.IsPrecise = wide == 0
	if wide > 0 {
		const warning = "Unstable: %s still wider than ±%.3g%%. Raise --budget or --precision."
		h.Warnings = append(h.Warnings, fmt.Sprintf(warning, ui.Count(wide, "interval"), 100*precision))
	}
}

// WarnIfUnstable gives advice if any time, or any of ratios, is very uncertain.
func (h *Header) WarnIfUnstable(ratios []benchfile.Summary, advice string) {
	lacksInterval := func(s benchfile.Summary) bool { return s.Interval == nil } // which the method says
	if wide := countWider(slices.DeleteFunc(slices.Concat(ratios, h.times), lacksInterval), unstableFrom); wide > 0 {
		warning := fmt.Sprintf("Unstable: %s wider than ±%s. %s", ui.Count(wide, "interval"), ui.Percent(unstableFrom), advice)
		h.Warnings = append(h.Warnings, warning)
	}
}

func method(fewest, most int, config map[string]string) string {
	samples := ui.Count(most, "sample")
	if fewest < most {
		samples = fmt.Sprint(fewest, " to ", samples)
	}
	interval := "with 95% confidence intervals"
	if most < benchfile.LeastForInterval {
		interval = fmt.Sprintf("too few for an interval (that takes %d)", benchfile.LeastForInterval)
	} else if fewest < benchfile.LeastForInterval {
		interval += fmt.Sprintf(" from %d on", benchfile.LeastForInterval)
	}
	return fmt.Sprintf("Every answer verified. Medians of %s, %s. One thread of %s, %s.", samples, interval, config["cpu"], config["go"])
}

// describeCore takes each row's figure in suite.IdleShareUnit.
func (h *Header) describeCore(idleShares []float64) {
	idle := slices.DeleteFunc(slices.Clone(idleShares), func(share float64) bool { return share == 0 })
	switch busy := len(idleShares) - len(idle); {
	case len(idleShares) == 0:
	case busy == 0:
		share := ui.Percent(benchfile.SummaryOf(idle).Median)
		h.core = "The core had no busy neighbour for " + share + " of the run. Figures are from that part."
	case len(idle) == 0:
		h.core = "Unstable: a busy neighbour on the core skews these ratios. Run again later."
	default:
		h.core = fmt.Sprintf("Unstable: a busy neighbour on the core skews %d of %d rows. Run again later.", busy, len(idleShares))
	}
	if len(idle) < len(idleShares) {
		h.Warnings = append(h.Warnings, h.core)
	}
}

// Core says in what state of the core the figures were taken, or nothing if that is unknown.
func (h Header) Core() string { return h.core }

func countWider(figures []benchfile.Summary, limit float64) (count int) {
	for _, figure := range figures {
		if figure.Uncertainty() > limit {
			count++
		}
	}
	return count
}

// Head returns h. It lets a caller reach the header of any view.
func (h Header) Head() Header { return h }

// Conclude ends a view's document.
func (h Header) Conclude(d *ui.Document) {
	lines := []string{h.method}
	if h.core != "" && !slices.Contains(h.Warnings, h.core) {
		lines = append(lines, h.core)
	}
	d.AddParagraph(append(lines, h.Warnings...)...)
}
