package why

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// A site is what a function allocates in an op.
type site struct {
	function      *function
	allocs, bytes float64
	lines         map[int]float64 // bytes
}

// findAllocations records every allocation in n ops and in 2n. The difference has no set-up in it.
func (in *inquiry) findAllocations(ctx context.Context) error {
	const affordable = 50_000 // recording one takes about a microsecond
	n := int(max(min(float64(in.row.Method.N), affordable/max(in.result.Allocs.New, 1)), 2))
	sites := [2]map[string]*site{{}, {}}
	if err := in.onBothSides(func(side int) error {
		return cmp.Or(in.addAllocations(ctx, sites[side], side, n, -1/float64(n)), in.addAllocations(ctx, sites[side], side, 2*n, 1/float64(n)))
	}); err != nil {
		return err
	}
	var changes []verdict.SiteChange
	for _, key := range slices.Sorted(maps.Keys(sites[1])) {
		before, after := cmp.Or(sites[0][key], new(site)), sites[1][key]
		if after.allocs-before.allocs >= 0.05 || after.bytes-before.bytes > max(0.5, 0.01*before.bytes) {
			changes = append(changes, verdict.SiteChange{
				Place:  in.programs[1].place(after.function, in.newLine(before, after)),
				Allocs: verdict.Medians{Old: rounded(before.allocs), New: rounded(after.allocs)},
				Bytes:  verdict.Medians{Old: rounded(before.bytes), New: rounded(after.bytes)},
			})
			in.suspect(after.function)
		}
	}
	slices.SortStableFunc(changes, func(a, b verdict.SiteChange) int {
		return cmp.Compare(b.Bytes.New-b.Bytes.Old, a.Bytes.New-a.Bytes.Old)
	})
	if in.why.Allocations = changes[:min(len(changes), most)]; len(changes) == 0 {
		in.note("the heap profiles do not show where the new allocations are.")
	}
	return nil
}

func rounded(x float64) float64 { return math.Round(100*x)/100 + 0 }

// newLine returns the line whose bytes rose most. Lines move, so they are known by their text.
func (in *inquiry) newLine(before, after *site) int {
	rises := maps.Clone(after.lines)
	for line := range rises {
		for oldLine, bytes := range before.lines {
			if before.function.text(oldLine) == after.function.text(line) {
				rises[line] -= bytes
			}
		}
	}
	return greatest(rises)
}

func (in *inquiry) addAllocations(ctx context.Context, sites map[string]*site, side, n int, weight float64) error {
	path, err := in.runWriting(ctx, side, n, in.programs[side].Binary, "-test.memprofile", "-test.memprofilerate=1")
	if err != nil {
		return err
	}
	p, err := readProfile(path)
	if err != nil {
		return err
	}
	for _, s := range p.Sample {
		frames := in.programs[side].stack(s)
		at := slices.IndexFunc(frames, func(f frame) bool { return f.function != nil })
		if at < 0 {
			continue
		}
		f := frames[at]
		if sites[f.key] == nil {
			sites[f.key] = &site{function: f.function, lines: map[int]float64{}}
		}
		sites[f.key].allocs += weight * float64(s.Value[0])
		sites[f.key].bytes += weight * float64(s.Value[1])
		if sites[f.key].function == f.function {
			sites[f.key].lines[f.line] += weight * float64(s.Value[1])
		}
	}
	return nil
}
