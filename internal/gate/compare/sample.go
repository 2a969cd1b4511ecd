package compare

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// A row is a benchmark that both sides have.
type row struct {
	verdict.Match
	index    int           // in the result's rows
	pairCost time.Duration // of one sample on each side
	samples  verdict.Samples
	raw      [2][]*benchfmt.Result // old and new
}

func newRow(m verdict.Match, index int, benchtime time.Duration) *row {
	r := &row{Match: m, index: index}
	before, after := r.tried()
	r.pairCost = max(before+after, 2*benchtime) // a guess, which the first layout replaces
	return r
}

// tried returns the time of the one op that each side ran to find the rows.
func (r *row) tried() (before, after time.Duration) {
	return time.Duration(verdict.NewSample(r.Old[0]).Ns), time.Duration(verdict.NewSample(r.New[0]).Ns)
}

// maxPairs is the most pairs of samples in a layout. More would only measure that layout's luck better.
const maxPairs = 4

// sample measures rows over one layout after another. Rows drop out as they
// settle, which leaves the budget to those still in doubt.
func (s *session) sample(ctx context.Context, rows []*row) error {
	active, needed := slices.Clone(rows), verdict.MinLayouts(s.result.Family)
	var linkCost time.Duration
	for layout := 0; len(active) > 0 && layout < verdict.MaxLayouts; layout++ {
		if layout < needed {
			var err error
			if active, err = s.affordable(active, linkCost, needed-layout); err != nil {
				return err
			}
		}
		pairs := s.pairsFor(active, linkCost, max(needed-layout, 1))
		if expected := linkCost + time.Duration(pairs)*costOf(active); layout >= needed && expected+expected/4 > s.left() {
			break
		}
		s.report(fmt.Sprintf("layout %d, %s of %d in doubt", layout+1, ui.Count(len(active), "row"), len(rows)))

		if layout > 0 { // the first was linked to find the rows
			began := time.Now()
			if err := s.onBothSides(func(side *side) error { return side.link(ctx, side.packagesOf(active)) }); err != nil {
				return err
			}
			linkCost = average(linkCost, time.Since(began), layout-1)
		}
		for _, i := range rand.Perm(len(active)) {
			if layout >= needed && time.Duration(pairs)*active[i].pairCost > s.left() {
				break // the machine has slowed since the plan was made
			}
			if err := s.measure(ctx, active[i], pairs); err != nil {
				return err
			}
		}
		active = slices.DeleteFunc(active, func(r *row) bool { return s.result.Settle(&r.samples) })
	}
	for _, r := range rows {
		if result := &s.result.Rows[r.index]; result.Verdict == "" {
			result.Samples = &r.samples
		}
	}
	return nil
}

// affordable gives up the slowest rows until the rest can have enough layouts
// for a verdict. A comparison that could not have failed is an error.
func (s *session) affordable(active []*row, linkCost time.Duration, layouts int) ([]*row, error) {
	need := func() time.Duration { return time.Duration(layouts) * (linkCost + costOf(active)) }
	short := need() - s.left()
	slices.SortStableFunc(active, func(a, b *row) int { return cmp.Compare(a.pairCost, b.pairCost) })
	for ; need() > s.left(); active = active[:len(active)-1] {
		// Only a row that is far slower than the rest is worth losing for their
		// sake, and never one that the change itself may have made so.
		const outlier = 10
		slowest := active[len(active)-1]
		if before, after := slowest.tried(); after > 2*before && after > s.Benchtime {
			return nil, fmt.Errorf("the budget of %v is too small for Benchmark%s, which took %v an op against %v in the base: raise --budget to judge it",
				s.Budget, slowest.Row.Name, after, before)
		}
		if slowest.pairCost < outlier*active[(len(active)-1)/2].pairCost {
			return nil, fmt.Errorf("the budget of %v is too small for a verdict on %s: give --budget %v or more, or narrow --bench",
				s.Budget, ui.Count(len(active), "row"), ((s.Budget+short)*3/2).Truncate(time.Second)+time.Second)
		}
		result := &s.result.Rows[slowest.index]
		result.Verdict, result.Note = verdict.NotCompared, fmt.Sprintf("a pair of samples takes %v, too long for the budget", slowest.pairCost.Round(time.Millisecond))
	}
	return active, nil
}

// pairsFor takes a whole ABBA, and more while that costs little beside linking,
// as far as the budget allows.
func (s *session) pairsFor(active []*row, linkCost time.Duration, layouts int) int {
	const roomy = 2 // plan for this many times the layouts that are still needed
	wanted := 2 + 4*linkCost/costOf(active)
	spare := (s.left()/time.Duration(roomy*layouts) - linkCost) / costOf(active)
	return int(max(min(wanted, spare, maxPairs), 1))
}

func costOf(rows []*row) (cost time.Duration) {
	for _, r := range rows {
		cost += r.pairCost
	}
	return cost
}

// average folds the latest cost into the mean of the last few.
func average(mean, latest time.Duration, earlier int) time.Duration {
	return mean + (latest-mean)/time.Duration(min(earlier+1, 4))
}

func (s *side) packagesOf(rows []*row) []*testPackage {
	return slices.DeleteFunc(slices.Clone(s.packages), func(p *testPackage) bool {
		return !slices.ContainsFunc(rows, func(r *row) bool { return r.Row.Package == p.ImportPath })
	})
}

// measure adds a layout to r, in the order ABBA or BAAB as a coin decides, so
// that neither a drift nor going first favours a side.
func (s *session) measure(ctx context.Context, r *row, pairs int) error {
	began := time.Now()
	var block [2][]verdict.Sample
	coin := rand.IntN(2)
	for i := range 2 * pairs {
		which := (coin + (i+1)/2) % 2
		side := [2]*side{s.base, s.head}[which]
		results, err := side.bench(ctx, side.find(r.Row.Package), exactly(r.Row.Name), s.Benchtime.String())
		if err != nil {
			return err
		}
		at := slices.IndexFunc(results, func(result *benchfmt.Result) bool { return result.Name.String() == r.Row.Name })
		if at < 0 || verdict.NewSample(results[at]).Ns <= 0 {
			return fmt.Errorf("%s has no result for Benchmark%s when that runs alone", side.name, r.Row.Name)
		}
		block[which], r.raw[which] = append(block[which], verdict.NewSample(results[at])), append(r.raw[which], results[at])
	}
	r.pairCost = average(r.pairCost, time.Since(began)/time.Duration(pairs), len(r.samples.Old))
	r.samples.Old, r.samples.New = append(r.samples.Old, block[0]), append(r.samples.New, block[1])
	return nil
}
