package reference

import (
	"math"
	"slices"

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

// An expectation is what one measurement says that another should show. All its figures are logarithms.
type expectation struct {
	change    float64
	tolerance float64
	low, high [2]float64 // of each side's time
}

type agreement int

const (
	agrees agreement = iota
	differs
	differsGrossly
)

// expect returns what the samples of r say. Without samples, that is no change, at any level.
func (c Checker) expect(r Row) expectation {
	e := c.expectTimes(1, 1)
	if len(r.Samples.Old) == 0 {
		return e.atAnyLevel()
	}
	judged := c.Rule.Row(verdict.Row{Samples: &r.Samples})
	e.change = math.Log1p(*judged.Change)
	if i := judged.Interval; i != nil {
		e.tolerance += min((math.Log1p(i.High)-math.Log1p(i.Low))/2, math.Log(changeTolerance)/2)
	}
	for s, blocks := range [2][][]verdict.Sample{r.Samples.Old, r.Samples.New} {
		e.low[s], e.high[s] = math.Inf(1), math.Inf(-1)
		for _, sample := range slices.Concat(blocks...) {
			e.low[s], e.high[s] = min(e.low[s], math.Log(sample.Ns)), max(e.high[s], math.Log(sample.Ns))
		}
	}
	return e
}

func (c Checker) expectTimes(old, current float64) expectation {
	levels := [2]float64{math.Log(old), math.Log(current)}
	return expectation{change: math.Log(current / old), tolerance: math.Log(max(changeTolerance, 1+c.Rule.Threshold/2)), low: levels, high: levels}
}

func (e expectation) atAnyLevel() expectation {
	e.low, e.high = [2]float64{math.Inf(-1), math.Inf(-1)}, [2]float64{math.Inf(1), math.Inf(1)}
	return e
}

func (e expectation) compare(results [2]runner.Result) agreement {
	change := math.Log(results[side.New].Ns() / results[side.Old].Ns())
	off := math.Abs(change - e.change)
	if change*e.change > 0 { // the size of a large change matters less
		off -= min(math.Abs(change), math.Abs(e.change)) / 4
	}
	outside := 0.0
	for s, result := range results {
		level := math.Log(result.Ns())
		outside = max(outside, e.low[s]-level, level-e.high[s])
	}
	switch {
	case off > max(e.tolerance, math.Log(grossFactor)) || outside > math.Log(grossFactor*levelTolerance):
		return differsGrossly
	case off > e.tolerance || outside > math.Log(levelTolerance):
		return differs
	}
	return agrees
}

// keepFastest lowers fastest to results. A busy neighbour only ever adds time.
func keepFastest(fastest *[2]runner.Result, results [2]runner.Result) {
	for s, result := range results {
		if fastest[s].N == 0 || result.Ns() < fastest[s].Ns() {
			fastest[s] = result
		}
	}
}
