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
	n := in.opsToProfile(allowed)
	profiles, weights, err := in.profileBoth(ctx, n, stem)
	if err != nil {
		return err
	}
	// A row that mostly sleeps has few hits too, but that is a finding.
	if len(profiles[0].Sample) == 0 && in.sharesCPU() {
		in.note("the evidence is weak: the row cannot be run for long enough to profile it.")
		return nil
	}
	tallies := map[string]*tally{}
	for side, p := range profiles {
		in.addTime(tallies, side, p, weights[side])
	}

	in.setVariances(tallies, weights)

	total := in.result.Time.New - in.result.Time.Old
	offCPU := total
	for _, t := range tallies {
		offCPU -= t.rise()
	}
	if !in.sharesCPU() && offCPU > total/2 {
		if found, err := in.addWaits(ctx, tallies, max(n/4, 1), offCPU); !found {
			in.note("the profiles explain less than half of the change: look for a sleep, a system call or lost parallelism.")
			return err
		}
	}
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
		in.charge(tallies, side, frames, float64(p.Sample[i].Value[0])*weight)
	}
}

// charge adds the time of a stack to the function that answers for it.
func (in *inquiry) charge(tallies map[string]*tally, side int, frames []frame, time float64) {
	at, key := in.blame(side, frames), ""
	if at >= 0 {
		key = frames[at].key
	}
	if tallies[key] == nil {
		tallies[key] = &tally{lines: map[int]float64{}, callees: map[string]float64{}}
	}
	t := tallies[key]
	t.time[side] += time
	if at > 0 && frames[at-1].function != frames[at].function {
		t.callees[shortName(frames[at-1].symbol)] += float64(2*side-1) * time
	}
	if at >= 0 && side == 1 {
		f := frames[at]
		t.function, t.changed = f.function, t.changed || in.edited[f.symbol] || in.rewritten(side, f.function)
		t.lines[f.line] += time
	}
}

// setVariances says how far chance alone would move each tally.
func (in *inquiry) setVariances(tallies map[string]*tally, weights [2]float64) {
	totals := [2]float64{in.result.Time.Old, in.result.Time.New}
	for _, t := range tallies {
		for side, weight := range weights {
			variance := t.time[side] * weight
			if in.sharesCPU() { // the sum of the tallies is known
				variance *= max(1-t.time[side]/totals[side], 0.02)
			}
			t.variance += variance
		}
	}
}

// noteTheRest says what the functions that were named do not explain.
func (in *inquiry) noteTheRest(tallies map[string]*tally, total, explained float64) {
	background := tallies[""]
	switch {
	case background != nil && background.rise() > max(total/4, 3*math.Sqrt(background.variance)):
		in.note("a quarter or more of the change is in the runtime's own threads, such as the garbage collector's.")
	case explained == 0:
		in.note("the evidence is weak: no function's time stands out from the noise of the profiles.")
	case explained < total/2:
		in.note("the evidence is weak: these functions explain less than half of the change.")
	}
}
