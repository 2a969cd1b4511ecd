package why

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/google/pprof/profile"

	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// A tally is the time attributed to one function, in nanoseconds per op.
type tally struct {
	function *function          // on the new side
	time     [2]float64         // by side
	variance float64            // of the increase, from the profiler's sampling
	changed  bool               // its source or its compiled code differs between the sides
	lines    map[int]float64    // the new side's time by line
	callees  map[string]float64 // the increase by callee
}

// Tallies are kept by function key. runtimeKey is for the stacks that are entirely in the standard library.
const runtimeKey = ""

func (t *tally) increase() float64 { return t.time[side.New] - t.time[side.Old] }

// exceedsNoise reports whether t's increase is statistically significant.
// Changed code is the likelier cause, and so needs less evidence.
func (t *tally) exceedsNoise() bool {
	sigmas := 3.5
	if t.changed {
		sigmas = 2.5
	}
	return t.increase() >= sigmas*math.Sqrt(t.variance)
}

// explainTime profiles both sides, and reports the functions whose time per op rose most.
func (a *analysis) explainTime(ctx context.Context, allowed time.Duration, pathPrefix string) error {
	n := a.opsToProfile(allowed)
	profiles, weights, err := a.profileBothSides(ctx, n, pathPrefix)
	if err != nil {
		return err
	}
	// A row on the wall clock may have no hits because it sleeps. That case is handled below.
	if len(profiles[side.Old].Sample) == 0 && a.sharesCPU() {
		a.note("the evidence is weak: the row cannot be run for long enough to profile it.")
		return nil
	}
	tallies := map[string]*tally{}
	for s, p := range profiles {
		a.addProfile(tallies, s, p, weights[s])
	}
	a.setVariances(tallies, weights)

	totalIncrease := a.result.Time.New - a.result.Time.Old
	offCPU := totalIncrease
	for _, t := range tallies {
		offCPU -= t.increase()
	}
	if !a.sharesCPU() && offCPU > totalIncrease/2 {
		found, err := a.addWaits(ctx, tallies, max(n/4, 1), offCPU)
		if !found {
			a.note("the profiles explain less than half of the change: " +
				"look for a sleep, a system call or lost parallelism.")
			return err
		}
	}
	explained := a.reportFunctions(tallies, totalIncrease)
	a.noteUnexplained(tallies, totalIncrease, explained)
	return nil
}

// reportFunctions reports the functions with the largest significant increases, and returns the sum of those.
func (a *analysis) reportFunctions(tallies map[string]*tally, totalIncrease float64) (explained float64) {
	largestFirst := func(x, y *tally) int { return cmp.Compare(y.increase(), x.increase()) }
	for _, t := range slices.SortedFunc(maps.Values(tallies), largestFirst) {
		if len(a.why.Functions) == maxFindings {
			break
		}
		if t.function == nil || !t.exceedsNoise() || t.increase() < totalIncrease/10 {
			continue
		}
		change := verdict.FunctionChange{
			Place:   a.programs[side.New].place(t.function, argMax(t.lines)),
			Time:    verdict.Medians{Old: t.time[side.Old], New: t.time[side.New]},
			Changed: t.changed,
		}
		if callee := argMax(t.callees); t.callees[callee] > t.increase()/2 {
			change.MostlyIn = callee
		}
		a.why.Functions = append(a.why.Functions, change)
		a.suspects = append(a.suspects, t.function)
		explained += t.increase()
	}
	return explained
}

// addProfile adds the CPU profile of side s to tallies, at weight nanoseconds per hit.
func (a *analysis) addProfile(tallies map[string]*tally, s int, p *profile.Profile, weight float64) {
	stacks := seq.Map(p.Sample, a.programs[s].stack)
	changedCallees := a.changedCallees(s, stacks)
	for i, frames := range stacks {
		if len(frames) == 0 {
			continue
		}
		// The profiler puts the overhead of a call in the caller. If only the
		// callee changed, the callee is the cause, so push it onto the stack.
		leaf := frames[0]
		if callee, ok := changedCallees[callSite{leaf.function, leaf.line}]; ok && leaf.function != nil {
			frames = append([]frame{callee}, frames...)
		}
		hits := float64(p.Sample[i].Value[0])
		a.attribute(tallies, s, frames, hits*weight)
	}
}

type callSite struct {
	caller *function
	line   int
}

// changedCallees finds the calls in stacks from an unchanged function to a changed
// one. It maps each call site to a frame at the callee's first line.
func (a *analysis) changedCallees(s int, stacks [][]frame) map[callSite]frame {
	callees := map[callSite]frame{}
	for _, frames := range stacks {
		for i := 1; i < len(frames); i++ {
			callee, caller := frames[i-1], frames[i]
			if a.sourceChanged(s, callee.function) && !a.sourceChanged(s, caller.function) {
				callee.line = callee.first
				callees[callSite{caller.function, caller.line}] = callee
			}
		}
	}
	return callees
}

// attribute adds the time of a stack of side s to the tally of the function that blame picks.
func (a *analysis) attribute(tallies map[string]*tally, s int, frames []frame, ns float64) {
	i := a.blame(s, frames)
	key := runtimeKey
	if i >= 0 {
		key = frames[i].key
	}
	t := tallies[key]
	if t == nil {
		t = &tally{lines: map[int]float64{}, callees: map[string]float64{}}
		tallies[key] = t
	}
	t.time[s] += ns
	if i < 0 {
		return
	}

	blamed := frames[i]
	if i > 0 && frames[i-1].function != blamed.function {
		callee := shortName(frames[i-1].symbol)
		if s == side.New {
			t.callees[callee] += ns
		} else {
			t.callees[callee] -= ns
		}
	}
	if s == side.New {
		t.function = blamed.function
		t.changed = t.changed || a.edited[blamed.symbol] || a.sourceChanged(s, blamed.function)
		t.lines[blamed.line] += ns
	}
}

// setVariances estimates the sampling variance of each tally, taking its hits as a Poisson count.
func (a *analysis) setVariances(tallies map[string]*tally, weights [2]float64) {
	totals := a.measuredTimes()
	for _, t := range tallies {
		for s, weight := range weights {
			variance := t.time[s] * weight
			if a.sharesCPU() { // the tallies sum to a known total, which makes the count binomial
				share := t.time[s] / totals[s]
				variance *= max(1-share, 0.02)
			}
			t.variance += variance
		}
	}
}

// noteUnexplained adds a note if the reported functions leave much of the increase unexplained.
func (a *analysis) noteUnexplained(tallies map[string]*tally, totalIncrease, explained float64) {
	background := tallies[runtimeKey]
	switch {
	case background != nil && background.increase() > max(totalIncrease/4, 3*math.Sqrt(background.variance)):
		a.note("a quarter or more of the change is in the runtime's own threads, such as the garbage collector's.")
	case explained == 0:
		a.note("the evidence is weak: no function's time stands out from the noise of the profiles.")
	case explained < totalIncrease/2:
		a.note("the evidence is weak: these functions explain less than half of the change.")
	}
}
