package profile

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite"
)

// Text formats profiles for a terminal, with the top stages and lines of each and
// the commands that open their files in dir.
func Text(profiles []Profile, top int, dir string, style ui.Style) string {
	var out strings.Builder
	groups := suite.ByWorkload(profiles)
	for _, group := range groups {
		for _, p := range group {
			heading := fmt.Sprintf("%s (%s)", p, ui.Count(p.samples, "sample"))
			fmt.Fprintln(&out, style.Paint(ui.Bold, heading))
			if p.samples < minSamples {
				out.WriteString(p.tooFewSamplesWarning())
			}
			if p.samples > 0 {
				fmt.Fprintln(&out, p.stageTable(top).Text(style))
				out.WriteString(p.lineTable(top).Text(style))
			}
			fmt.Fprintln(&out)
		}
		heading := group[0].Workload.String() + ": where the time goes, in ns/case"
		fmt.Fprintln(&out, style.Paint(ui.Bold, heading))
		fmt.Fprintln(&out, kindTable(group).Text(style))
	}
	out.WriteString(nextSteps(groups[0], dir))
	return out.String()
}

// tooFewSamplesWarning suggests a longer duration, based on the observed sampling rate.
func (p Profile) tooFewSamplesWarning() string {
	period := runtimePeriod
	if p.samples > 0 {
		period = p.duration / time.Duration(p.samples)
	}
	const margin = 1.2
	seconds := math.Ceil(margin * minSamples * period.Seconds())
	return fmt.Sprintf("Too few samples to rank lines: that takes %d. Try --duration %.0fs.\n", minSamples, seconds)
}

func (p Profile) stageTable(top int) *ui.Table {
	t := ui.NewTable("stage", "kind", "ns/case>", "share>", "with callees>")
	stages := stagesOf(p.cpu)
	for _, stage := range stages[:min(top, len(stages))] {
		t.Add(stage.Name, stage.Kind.String(), perCase(stage.self), p.percent(stage.self), perCase(stage.withCallees))
	}
	return t
}

func (p Profile) lineTable(top int) *ui.Table {
	t := ui.NewTable("line", "ns/case>", "share>")
	lines := linesOf(p.cpu)
	for _, l := range lines[:min(top, len(lines))] {
		text, ok := sourceText(l.file, l.number)
		if !ok {
			text = "(no text: this binary holds only the sources in impl and puzzle)"
		}
		t.Rows = append(t.Rows, ui.Row{
			Cells: []string{fmt.Sprintf("%s:%d", sourceName(l.file), l.number), perCase(l.ns), p.percent(l.ns)},
			Below: ui.WrapIndented("    ", "        ", text),
		})
	}
	return t
}

// kindTable compares the implementations of one workload by kind of time.
func kindTable(group []Profile) *ui.Table {
	t := ui.NewTable("impl")
	for _, p := range group {
		var nsByKind [numKinds]int64
		for _, stage := range stagesOf(p.cpu) {
			nsByKind[stage.Kind] += stage.self
		}
		t.Set(p.Impl.Name, "total>", perCase(total(p.cpu, 0)))
		for kind, ns := range nsByKind {
			t.Set(p.Impl.Name, Kind(kind).String()+">", perCase(ns))
		}
		t.Set(p.Impl.Name, "allocs/case>", perCase(total(p.allocs, objectsIndex)))
		t.Set(p.Impl.Name, "B/case>", perCase(total(p.allocs, bytesIndex)))
	}
	return t
}

func (p Profile) percent(ns int64) string {
	return fmt.Sprintf("%.1f%%", 100*float64(ns)/float64(total(p.cpu, 0)))
}

func perCase(value int64) string { return ui.Number(float64(value) / scaledCases) }
