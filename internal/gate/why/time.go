package why

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/google/pprof/profile"

	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// A tally is what a function answers for in both profiles, in nanoseconds an op.
type tally struct {
	function *function // of the new side
	time     [2]float64
	variance float64
	changed  bool
	lines    map[int]float64    // of the new side
	callees  map[string]float64 // the rise in each
}

func (t *tally) rise() float64 { return t.time[1] - t.time[0] }

// findTime ranks functions by how much more of an op they take.
func (in *inquiry) findTime(ctx context.Context, allowed time.Duration, stem string) error {
	profiles, weights, err := in.profileBoth(ctx, allowed, stem)
	if err != nil {
		return err
	}
	tallies := map[string]*tally{}
	for side, p := range profiles {
		in.addTime(tallies, side, p, weights[side])
	}

	total := in.row.Result.Time.New - in.row.Result.Time.Old
	explained := 0.0
	for _, t := range slices.SortedFunc(maps.Values(tallies), func(a, b *tally) int { return cmp.Compare(b.rise(), a.rise()) }) {
		// Changed code is suspect already, and so needs less proof.
		proof := 3.5
		if t.changed {
			proof = 2.5
		}
		if t.function == nil || t.rise() < proof*math.Sqrt(t.variance) || t.rise() < total/10 || len(in.why.Functions) == most {
			continue
		}
		f := verdict.FunctionChange{Place: in.programs[1].place(t.function, greatest(t.lines)), Time: verdict.Medians{Old: t.time[0], New: t.time[1]}, Changed: t.changed}
		if callee := greatest(t.callees); t.callees[callee] > t.rise()/2 {
			f.Mostly = callee
		}
		in.why.Functions, explained = append(in.why.Functions, f), explained+t.rise()
		in.suspect(t.function)
	}
	in.noteTheRest(tallies, total, explained)
	return nil
}

func (in *inquiry) addTime(tallies map[string]*tally, side int, p *profile.Profile, weight float64) {
	stacks := make([][]frame, len(p.Sample))
	// A call's own cost lands in the caller. If the callee was rewritten, it is the callee's doing.
	type site struct {
		*function
		line int
	}
	callees := map[site]frame{}
	for i, s := range p.Sample {
		stacks[i] = in.programs[side].stack(s)
		for j := 1; j < len(stacks[i]); j++ {
			if callee, caller := stacks[i][j-1], stacks[i][j]; in.rewritten(side, callee.function) && !in.rewritten(side, caller.function) {
				callee.line = callee.first
				callees[site{caller.function, caller.line}] = callee
			}
		}
	}
	for i, frames := range stacks {
		if len(frames) == 0 {
			continue
		}
		if callee, ok := callees[site{frames[0].function, frames[0].line}]; ok && frames[0].function != nil {
			frames = append([]frame{callee}, frames...)
		}
		at, key := in.blame(side, frames), ""
		if at >= 0 {
			key = frames[at].key
		}
		if tallies[key] == nil {
			tallies[key] = &tally{lines: map[int]float64{}, callees: map[string]float64{}}
		}
		t, hits := tallies[key], float64(p.Sample[i].Value[0])
		t.time[side] += hits * weight
		t.variance += hits * weight * weight
		if at > 0 && frames[at-1].function != frames[at].function {
			t.callees[shortName(frames[at-1].symbol)] += float64(2*side-1) * hits * weight
		}
		if at >= 0 && side == 1 {
			f := frames[at]
			t.function, t.changed = f.function, t.changed || in.edited[f.symbol] || in.rewritten(side, f.function)
			t.lines[f.line] += hits
		}
	}
}

// noteTheRest says what the functions that were named do not explain.
func (in *inquiry) noteTheRest(tallies map[string]*tally, total, explained float64) {
	onCPU := 0.0
	for _, t := range tallies {
		onCPU += t.rise()
	}
	background := tallies[""]
	switch {
	case in.row.Alone != "" && onCPU < total/2:
		in.note("CPU time explains less than half of the change: look for a sleep, a wait or lost parallelism.")
	case background != nil && background.rise() > max(total/4, 3*math.Sqrt(background.variance)):
		in.note("a quarter or more of the change is in the runtime's own threads, such as the garbage collector's.")
	case explained == 0:
		in.note("the evidence is weak: no function's time stands out from the noise of the profiles.")
	case explained < total/2:
		in.note("the evidence is weak: these functions explain less than half of the change.")
	}
}
