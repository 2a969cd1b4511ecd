package rank

import (
	"fmt"
	"slices"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// A Header describes how a run was measured and how reliable its figures are. Every view of a run embeds one.
type Header struct {
	Version  int               `json:"version"`
	Config   map[string]string `json:"config"`
	Warnings []string          `json:"warnings,omitempty"`

	IsPrecise bool `json:"-"` // every ratio is within the requested precision

	methodNote  string
	siblingNote string              // whether the SMT sibling was busy; "" if unknown
	times       []benchfile.Summary // one per row
}

// maxUncertainty is the uncertainty above which a figure gets a warning, if no precision is requested.
const maxUncertainty = 0.1

// NewHeader describes results.
func NewHeader(results []*benchfmt.Result) Header {
	h := Header{Version: 1, Config: map[string]string{}}
	for _, setting := range results[0].Config {
		h.Config[setting.Key] = string(setting.Value)
	}
	var sampleCounts []int
	var idleShares []float64
	for _, row := range benchfile.GroupBy(results, ".fullname,variant") {
		time, _ := benchfile.Summarize(row, "ns/case")
		h.times = append(h.times, time)
		sampleCounts = append(sampleCounts, len(row))
		idleShares = append(idleShares, benchfile.Values(row[:1], suite.IdleShareUnit)...)
	}
	h.methodNote = describeMethod(slices.Min(sampleCounts), slices.Max(sampleCounts), results[0])
	h.describeSibling(idleShares)
	return h
}

// CheckPrecision adds a warning if a view's ratios are too uncertain, and sets IsPrecise.
// Without ratios it checks the times.
// The precision is a fraction, or 0 if none is requested.
func (h *Header) CheckPrecision(ratios []benchfile.Summary, precision float64) {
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
		h.Warnf("Unstable: %s still wider than ±%.3g%%. Raise --budget or --precision.",
			ui.Count(wide, "interval"), 100*precision)
	}
}

// WarnIfUnstable adds a warning that ends with advice if any time or ratio is very uncertain.
func (h *Header) WarnIfUnstable(ratios []benchfile.Summary, advice string) {
	// The method note already says when there are too few samples for an interval.
	lacksInterval := func(s benchfile.Summary) bool { return s.Interval == nil }
	figures := slices.DeleteFunc(slices.Concat(ratios, h.times), lacksInterval)
	if wide := countWider(figures, maxUncertainty); wide > 0 {
		h.Warnf("Unstable: %s wider than ±%s. %s", ui.Count(wide, "interval"), ui.Percent(maxUncertainty), advice)
	}
}

// describeMethod returns the method note of a run whose rows have from fewest to most samples, and are like first.
func describeMethod(fewest, most int, first *benchfmt.Result) string {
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
	samples += " of one link order"
	if first.GetConfig(suite.LinkOrdersKey) != "" {
		samples = ui.Count(most, "link order")
	}
	machine := first.GetConfig("cpu")
	if benchfile.Part(first.Name, "threads") == "" {
		machine = "One thread of " + machine
	}
	return fmt.Sprintf("Every answer verified. Medians of %s, %s. %s, %s.",
		samples, interval, machine, first.GetConfig("go"))
}

// describeSibling sets the sibling note from the rows' values in suite.IdleShareUnit.
// If the SMT sibling was busy for any row, the note is also a warning.
func (h *Header) describeSibling(idleShares []float64) {
	if len(idleShares) == 0 {
		return
	}
	idle := seq.Filter(idleShares, func(share float64) bool { return share != 0 })
	busyRows := len(idleShares) - len(idle)
	switch {
	case busyRows == 0:
		share := ui.Percent(benchfile.SummaryOf(idle).Median)
		h.siblingNote = "The SMT sibling was idle for " + share + " of the run. Figures are from that part."
	case len(idle) == 0:
		h.siblingNote = "Unstable: a busy SMT sibling skews these ratios. Run again later."
	default:
		h.siblingNote = fmt.Sprintf("Unstable: a busy SMT sibling skews %d of %d rows. Run again later.",
			busyRows, len(idleShares))
	}
	if busyRows > 0 {
		h.Warnings = append(h.Warnings, h.siblingNote)
	}
}

// SiblingNote returns a note on whether the SMT sibling was busy during the run, or "" if that is unknown.
func (h Header) SiblingNote() string { return h.siblingNote }

// countWider returns the number of figures whose uncertainty exceeds limit.
func countWider(figures []benchfile.Summary, limit float64) int {
	return len(seq.Filter(figures, func(s benchfile.Summary) bool { return s.Uncertainty() > limit }))
}

// Head returns h. It gives access to the embedded header of any view through an interface.
func (h Header) Head() Header { return h }

// AppendNotes appends the notes and warnings to a view's document.
func (h Header) AppendNotes(d *ui.Document) {
	lines := []string{h.methodNote}
	if h.siblingNote != "" && !slices.Contains(h.Warnings, h.siblingNote) {
		lines = append(lines, h.siblingNote)
	}
	d.AddParagraph(append(lines, h.Warnings...)...)
}

// Warnf adds a warning.
func (h *Header) Warnf(format string, args ...any) {
	h.Warnings = append(h.Warnings, fmt.Sprintf(format, args...))
}
