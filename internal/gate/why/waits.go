package why

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/side"
)

// addWaits distributes offCPU, the part of the increase that is not CPU time, among the functions
// that now block more than twice as long on locks and channels. It reports whether it found any.
func (a *analysis) addWaits(ctx context.Context, tallies map[string]*tally, n int, offCPU float64) (bool, error) {
	waits := map[string]*tally{}
	for s := range a.programs {
		if err := a.addBlockProfile(ctx, waits, s, n); err != nil {
			return false, err
		}
	}
	maps.DeleteFunc(waits, func(_ string, w *tally) bool { return w.time[side.New] <= 2*w.time[side.Old] })
	addedWait := 0.0
	for _, w := range waits {
		addedWait += w.increase()
	}
	// The bar is low because a block profile counts only the time until a goroutine
	// is woken. With a contended lock, most of the loss comes after that.
	if addedWait < offCPU/500 {
		return false, nil
	}
	for key, w := range waits {
		t := tallies[key]
		if t == nil || t.function == nil {
			t = &tally{function: w.function, changed: w.changed, callees: map[string]float64{}}
			tallies[key] = t
		}
		share := offCPU * w.increase() / addedWait
		t.time[side.New] += share
		t.lines = w.lines
		t.callees["a wait in "+argMax(w.callees)] += share
	}
	return true, nil
}

// addBlockProfile runs n ops of side s, and adds the time that each function blocks per op to waits.
func (a *analysis) addBlockProfile(ctx context.Context, waits map[string]*tally, s, n int) error {
	blocked, err := a.profileWithFlags(ctx, s, n, "-test.blockprofile")
	if err != nil {
		return err
	}
	for _, sample := range blocked.Sample {
		frames := a.programs[s].stack(sample)
		i := innermostUserFrame(frames)
		if i >= 0 && !slices.ContainsFunc(frames[:i], joinsGoroutines) {
			delay := float64(sample.Value[1])
			a.attribute(waits, s, frames, delay/float64(n))
		}
	}
	return nil
}

// joinsGoroutines reports whether f waits for the benchmark's own goroutines to finish.
// Such a wait lasts as long as the row does, so it says nothing about the cause.
func joinsGoroutines(f frame) bool {
	return strings.HasPrefix(f.symbol, "testing.") || f.symbol == "sync.(*WaitGroup).Wait"
}
