package why

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// An allocSite is what one function allocates per op.
type allocSite struct {
	function      *function
	allocs, bytes float64
	bytesByLine   map[int]float64
}

// explainAllocations reports the functions that allocate more on the new side.
// It records every allocation in n ops and in 2n ops. The difference excludes the set-up.
func (a *analysis) explainAllocations(ctx context.Context) error {
	const maxAllocs = 50_000 // recording one takes about a microsecond
	maxOps := maxAllocs / max(a.result.Allocs.New, 1)
	n := int(max(min(float64(a.sampledN()), maxOps), 2))
	perOp := 1 / float64(n)
	sites := [2]map[string]*allocSite{{}, {}} // by function key
	err := a.forEachSide(func(s int) error {
		shortErr := a.addAllocations(ctx, sites[s], s, n, -perOp)
		longErr := a.addAllocations(ctx, sites[s], s, 2*n, perOp)
		return cmp.Or(shortErr, longErr)
	})
	if err != nil {
		return err
	}

	var changes []verdict.SiteChange
	for _, key := range slices.Sorted(maps.Keys(sites[side.New])) {
		before := cmp.Or(sites[side.Old][key], new(allocSite))
		after := sites[side.New][key]
		moreAllocs := after.allocs-before.allocs >= 0.05
		moreBytes := after.bytes-before.bytes > max(0.5, 0.01*before.bytes)
		if !moreAllocs && !moreBytes {
			continue
		}
		changes = append(changes, verdict.SiteChange{
			Place:  a.programs[side.New].place(after.function, lineOfLargestIncrease(before, after)),
			Allocs: roundedPair(before.allocs, after.allocs),
			Bytes:  roundedPair(before.bytes, after.bytes),
		})
		a.suspects = append(a.suspects, after.function)
	}
	slices.SortStableFunc(changes, func(x, y verdict.SiteChange) int {
		return cmp.Compare(y.Bytes.New-y.Bytes.Old, x.Bytes.New-x.Bytes.Old)
	})
	a.why.Allocations = truncate(changes)
	if len(changes) == 0 {
		a.note("the heap profiles do not show where the new allocations are.")
	}
	return nil
}

// lineOfLargestIncrease returns the line of after whose bytes rose most.
// Edits shift line numbers, so lines are matched by their text.
func lineOfLargestIncrease(before, after *allocSite) int {
	increases := maps.Clone(after.bytesByLine)
	for line := range increases {
		for oldLine, bytes := range before.bytesByLine {
			if before.function.lineText(oldLine) == after.function.lineText(line) {
				increases[line] -= bytes
			}
		}
	}
	return argMax(increases)
}

// addAllocations profiles n ops of side s. It adds each allocation, times weight,
// to the site of the innermost function outside the standard library.
func (a *analysis) addAllocations(ctx context.Context, sites map[string]*allocSite, s, n int, weight float64) error {
	heap, err := a.profileWithFlags(ctx, s, n, "-test.memprofile", "-test.memprofilerate=1")
	if err != nil {
		return err
	}
	for _, sample := range heap.Sample {
		frames := a.programs[s].stack(sample)
		i := innermostUserFrame(frames)
		if i < 0 {
			continue
		}
		f := frames[i]
		site := sites[f.key]
		if site == nil {
			site = &allocSite{function: f.function, bytesByLine: map[int]float64{}}
			sites[f.key] = site
		}
		allocs, bytes := float64(sample.Value[0]), float64(sample.Value[1])
		site.allocs += weight * allocs
		site.bytes += weight * bytes
		if site.function == f.function { // functions can share a key, as several init functions do
			site.bytesByLine[f.line] += weight * bytes
		}
	}
	return nil
}
