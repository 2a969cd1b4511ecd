package history

import (
	"fmt"
	"math"
	"strings"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/gate/bisect"
	"github.com/boardbench/boardbench/internal/gate/compare"
)

// A Step is a change since the previous point, by more than the threshold and than noise explains.
type Step struct {
	Change  float64 `json:"change"` // a fraction: 0.05 is 5% slower
	Since   string  `json:"since"`  // the commit of that point
	Commits int     `json:"commits"`
	Command string  `json:"command,omitempty"` // finds the commit, if there are several
}

func (s Step) String() string { return fmt.Sprintf("%+.1f%%", 100*s.Change) }

// alpha is the most that a point's interval errs, and the chance of any false step in a Result.
const alpha = 0.01

// markSteps sets the steps of all rows, with Bonferroni's correction for the number of points that were sampled.
func (r *Result) markSteps(o compare.Options) {
	quantile := func(alpha float64) float64 { return math.Sqrt2 * math.Erfinv(1-alpha) } // two-sided, normal
	tests := r.count(func(p Point) bool { return p.Interval != nil && p.Interval.Low < p.Interval.High })
	correction := quantile(alpha/float64(max(tests, 1))) / quantile(alpha)
	for _, row := range r.Rows {
		var previous *Point
		for i := range row.Points {
			p := &row.Points[i]
			if p.Interval == nil {
				continue
			}
			if previous != nil {
				change := *p.Ratio / *previous.Ratio
				isReal := math.Abs(math.Log(change)) > correction*noiseBetween(*previous, *p)
				if isReal && math.Abs(change-1) > r.Threshold {
					p.Step = newStep(o, row, *previous, *p)
				}
			}
			previous = p
		}
	}
}

// noiseBetween combines, on a log scale, the halves of two points' intervals that face each other.
func noiseBetween(a, b Point) float64 {
	if *a.Ratio > *b.Ratio {
		a, b = b, a
	}
	return math.Hypot(math.Log(a.Interval.High / *a.Ratio), math.Log(*b.Ratio/b.Interval.Low))
}

func newStep(o compare.Options, row Row, from, to Point) *Step {
	s := &Step{Change: *to.Ratio / *from.Ratio - 1, Since: from.Hash, Commits: to.Index - from.Index}
	if s.Commits > 1 {
		name := row.Name
		for _, procs := range o.Procs {
			if len(o.Procs) > 1 { // it is in the row's name, but not in the benchmark's
				name = strings.TrimSuffix(name, fmt.Sprint("-", procs))
			}
		}
		o.Bench = benchfile.Exactly("Benchmark" + name)
		s.Command = bisect.Command(o, from.Short()+".."+to.Short())
	}
	return s
}
