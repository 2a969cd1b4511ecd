package reference

import (
	"math"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// The factors by which two measurements may differ. Less than these cannot be told from the noise of a few runs.
const (
	changeTolerance = 1.15
	levelTolerance  = 1.5
	grossFactor     = 2
)

// A reading is what a measurement says of a row, in logarithms.
type reading struct {
	changes   []float64  // that it may stand for
	low, high [2]float64 // of each side's time
	noise     float64    // in the change
}

type agreement int

const (
	agrees agreement = iota
	differs
	differsGrossly
)

// readSamples returns what the samples of r say. Without samples, that is no change, at any level.
func (c Checker) readSamples(r Row) reading {
	anyLevel := math.Inf(1)
	read := reading{changes: []float64{0}, low: [2]float64{-anyLevel, -anyLevel}, high: [2]float64{anyLevel, anyLevel}}
	if len(r.Samples.Old) == 0 {
		return read
	}
	judged := c.Rule.Row(verdict.Row{Samples: &r.Samples})
	read.changes[0] = math.Log1p(*judged.Change)
	if i := judged.Interval; i != nil {
		read.noise = min(math.Log1p(i.High)-math.Log1p(i.Low), math.Log(changeTolerance)) / 2
	}
	for s, blocks := range [2][][]verdict.Sample{r.Samples.Old, r.Samples.New} {
		var levels []float64
		for _, sample := range slices.Concat(blocks...) {
			levels = append(levels, math.Log(sample.Ns))
		}
		read.low[s], read.high[s] = slices.Min(levels), slices.Max(levels)
	}
	return read
}

// readResults returns what a run says, with and without the time that a busy machine took from it.
func readResults(results [2]runner.Result) (read reading) {
	for s, result := range results {
		read.low[s], read.high[s] = math.Log(withoutQueueing(result)), math.Log(result.Ns())
	}
	read.changes = []float64{read.low[side.New] - read.low[side.Old], read.high[side.New] - read.high[side.Old]}
	return read
}

func withoutQueueing(r runner.Result) float64 { return r.Ns() * max(1-r.Values[probe.Queued], 0.01) }

// agreementOf sets the samples of r against its fastest runs.
func (c Checker) agreementOf(r Row, fastest [2]runner.Result) agreement {
	samples := c.readSamples(r)
	// A row whose loop is empty, say for lack of data, takes as long for a billion ops as for one. Its ns/op is all noise.
	const nothing = float64(100 * time.Microsecond)
	timesNothing := func(s int) bool {
		const largestN = 1e9
		inSamples := len(r.Samples.Old) == 0 || math.Exp(samples.low[s])*float64(r.Plan.Method.N) < nothing
		return inSamples && fastest[s].N >= largestN && fastest[s].Ns()*largestN < nothing
	}
	if timesNothing(side.Old) && timesNothing(side.New) {
		return agrees
	}
	return c.compare(r.Plan, samples, readResults(fastest))
}

func (c Checker) compare(r plan.Row, a, b reading) agreement {
	off := math.Inf(1)
	for _, x := range a.changes {
		for _, y := range b.changes {
			distance := math.Abs(x - y)
			if x*y > 0 { // the size of a large change matters less
				distance -= min(math.Abs(x), math.Abs(y)) / 4
			}
			off = min(off, distance-a.noise-b.noise)
		}
	}
	apart := 0.0
	for s := range a.low {
		apart = max(apart, a.low[s]-b.high[s], b.low[s]-a.high[s])
	}
	switch {
	case off <= math.Log(max(changeTolerance, 1+c.Rule.For(r.ID).Threshold/2)) && apart <= math.Log(levelTolerance):
		return agrees
	case off <= math.Log(grossFactor) && apart <= math.Log(grossFactor*levelTolerance):
		return differs
	}
	return differsGrossly
}

// keepFastest lowers fastest to results. A busy neighbour only ever adds time.
func keepFastest(fastest *[2]runner.Result, results [2]runner.Result) {
	for s, result := range results {
		if fastest[s].N == 0 || withoutQueueing(result) < withoutQueueing(fastest[s]) {
			fastest[s] = result
		}
	}
}
