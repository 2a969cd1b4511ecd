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

// The factors by which two measurements may differ. Smaller differences are within the noise of a few runs.
const (
	changeTolerance = 1.15 // for the ratio of new to old
	timeTolerance   = 1.5  // for one side's time per op
	grossFactor     = 2
)

// An estimate summarises one way of measuring a row. All of its values are natural logarithms.
type estimate struct {
	changes   []float64  // the plausible ratios of new to old
	noise     float64    // the uncertainty of those ratios
	low, high [2]float64 // the range of each side's time per op
}

// An agreement says how well two estimates match.
type agreement int

const (
	agrees agreement = iota
	differs
	differsGrossly
)

// estimateFromSamples summarises the samples of r. Without samples, it predicts no change and allows any time.
func (c Checker) estimateFromSamples(r Row) estimate {
	inf := math.Inf(1)
	e := estimate{changes: []float64{0}, low: [2]float64{-inf, -inf}, high: [2]float64{inf, inf}}
	if !r.hasSamples() {
		return e
	}
	judged := c.Rule.Row(verdict.Row{Samples: &r.Samples})
	e.changes[0] = math.Log1p(*judged.Change)
	if interval := judged.Interval; interval != nil {
		width := math.Log1p(interval.High) - math.Log1p(interval.Low)
		e.noise = min(width, math.Log(changeTolerance)) / 2
	}
	for s, byOrder := range [2][][]verdict.Sample{r.Samples.Old, r.Samples.New} {
		var logTimes []float64
		for _, sample := range slices.Concat(byOrder...) {
			logTimes = append(logTimes, math.Log(sample.Ns))
		}
		e.low[s], e.high[s] = slices.Min(logTimes), slices.Max(logTimes)
	}
	return e
}

// estimateFromResults summarises one run of each side, both with and without the time spent waiting for a CPU.
func estimateFromResults(results [2]runner.Result) (e estimate) {
	for s, result := range results {
		e.low[s] = math.Log(nsWithoutQueueing(result))
		e.high[s] = math.Log(result.Ns())
	}
	e.changes = []float64{
		e.low[side.New] - e.low[side.Old],
		e.high[side.New] - e.high[side.Old],
	}
	return e
}

// nsWithoutQueueing returns r's time per op, less the share that it spent waiting for a CPU.
func nsWithoutQueueing(r runner.Result) float64 {
	const minShare = 0.01
	return r.Ns() * max(1-r.Values[probe.Queued], minShare)
}

// agreementOf compares the samples of r with its fastest reference runs.
func (c Checker) agreementOf(r Row, fastest [2]runner.Result) agreement {
	sampled := c.estimateFromSamples(r)
	// A benchmark whose loop is empty, say for lack of data, takes as
	// long for a billion ops as for one. Its ns/op is only noise.
	hasEmptyLoop := func(s int) bool {
		const (
			maxN         = 1e9 // go test's limit
			negligibleNs = float64(100 * time.Microsecond)
		)
		sampleNs := math.Exp(sampled.low[s]) * float64(r.Plan.Method.N)
		emptyInSamples := !r.hasSamples() || sampleNs < negligibleNs
		emptyInReference := fastest[s].N >= maxN && fastest[s].Ns()*maxN < negligibleNs
		return emptyInSamples && emptyInReference
	}
	if hasEmptyLoop(side.Old) && hasEmptyLoop(side.New) {
		return agrees
	}
	return c.compare(r.Plan, sampled, estimateFromResults(fastest))
}

// compare says how well two estimates of r agree, on both the change and the times.
func (c Checker) compare(r plan.Row, a, b estimate) agreement {
	changeGap := math.Inf(1)
	for _, x := range a.changes {
		for _, y := range b.changes {
			distance := math.Abs(x - y)
			if x*y > 0 { // if both go the same way, the exact size of a large change matters less
				distance -= min(math.Abs(x), math.Abs(y)) / 4
			}
			changeGap = min(changeGap, distance-a.noise-b.noise)
		}
	}
	timeGap := 0.0
	for s := range a.low {
		timeGap = max(timeGap, a.low[s]-b.high[s], b.low[s]-a.high[s])
	}
	tolerance := max(changeTolerance, 1+c.Rule.For(r.ID).Threshold/2)
	switch {
	case changeGap <= math.Log(tolerance) && timeGap <= math.Log(timeTolerance):
		return agrees
	case changeGap <= math.Log(grossFactor) && timeGap <= math.Log(grossFactor*timeTolerance):
		return differs
	}
	return differsGrossly
}

// keepFastest updates each side of fastest if its new result is faster. Interference only ever adds time.
func keepFastest(fastest *[2]runner.Result, results [2]runner.Result) {
	for s, result := range results {
		if fastest[s].N == 0 || nsWithoutQueueing(result) < nsWithoutQueueing(fastest[s]) {
			fastest[s] = result
		}
	}
}
