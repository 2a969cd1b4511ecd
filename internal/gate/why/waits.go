package why

import (
	"context"
	"maps"
	"slices"
	"strings"
)

// addWaits shares out the part of a rise that is not CPU time, among the functions
// that now block far longer on locks and channels. It reports whether there are any.
func (in *inquiry) addWaits(ctx context.Context, tallies map[string]*tally, n int, unexplained float64) (bool, error) {
	waits := map[string]*tally{}
	for side, p := range in.programs {
		path, err := in.runWriting(ctx, side, n, p.Binary, "-test.blockprofile")
		if err != nil {
			return false, err
		}
		blocked, err := readProfile(path)
		if err != nil {
			return false, err
		}
		for _, s := range blocked.Sample {
			frames := p.stack(s)
			// Waiting for the benchmark's own goroutines takes as long as the row does, whatever the cause.
			users := slices.IndexFunc(frames, func(f frame) bool { return f.function != nil })
			if users >= 0 && !slices.ContainsFunc(frames[:users], waitsForOthers) {
				in.charge(waits, side, frames, float64(s.Value[1])/float64(n))
			}
		}
	}
	maps.DeleteFunc(waits, func(_ string, w *tally) bool { return w.time[1] <= 2*w.time[0] })
	longer := 0.0
	for _, w := range waits {
		longer += w.rise()
	}
	// The profile has only the time until a goroutine is woken. With a busy lock,
	// most of the loss comes after that.
	if longer < unexplained/500 {
		return false, nil
	}
	for key, w := range waits {
		if tallies[key] == nil || tallies[key].function == nil {
			tallies[key] = &tally{function: w.function, changed: w.changed, callees: map[string]float64{}}
		}
		t, share := tallies[key], unexplained*w.rise()/longer
		t.time[1], t.lines = t.time[1]+share, w.lines
		t.callees["a wait in "+greatest(w.callees)] += share
	}
	return true, nil
}

func waitsForOthers(f frame) bool {
	return strings.HasPrefix(f.symbol, "testing.") || f.symbol == "sync.(*WaitGroup).Wait"
}
