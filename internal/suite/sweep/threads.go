package sweep

import (
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite/rank"
)

// setScaling sets the efficiency and the collector's share of every entry of a curve by threads.
func (c Curve) setScaling() {
	for _, p := range c.Points {
		threads := float64(p.Size)
		for i, e := range p.Entries {
			if e.Collector != nil {
				p.Entries[i].GCShare = new(*e.Collector / (e.Time.Median * threads))
			}
			if alone := c.Points[0].Entry(e.Label()); alone != nil && c.Points[0].Size == 1 {
				p.Entries[i].Efficiency = new(e.SpeedupOver(*alone).Scaled(1 / threads))
			}
		}
	}
}

// ScalingNote explains a Scaling table.
const ScalingNote = "Each goroutine has its own solver, and GOMAXPROCS stays the same, " +
	"so with few goroutines the collector has idle CPUs. " +
	"Efficiency is the throughput of each goroutine, relative to that of one alone. " +
	"GC is the collector's CPU time as a share of the goroutines' time, without the marking that idle CPUs do."

// Scaling returns a table of each implementation's throughput at each number of threads.
func (c Curve) Scaling() *ui.Table {
	t := ui.NewTable("impl", "threads>", "cases/ms>", ">", "efficiency>", ">", "GC>")
	for _, label := range c.Labels {
		for _, p := range c.Points {
			e := p.Entry(label)
			if e == nil {
				continue
			}
			var efficiency, spread string
			if e.Efficiency != nil && p.Size > 1 {
				efficiency, spread = ui.Percent(e.Efficiency.Median), e.Efficiency.Spread()
			}
			t.Add(label, p.Label, ui.Number(CasesPerMs(*e)), e.Time.Spread(),
				efficiency, spread, ui.OrDash(e.GCShare, ui.Percent))
		}
	}
	return t
}

// CasesPerMs returns the throughput of e.
func CasesPerMs(e rank.Entry) float64 { return 1e6 / e.Time.Median }
