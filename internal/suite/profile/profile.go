// Package profile takes CPU and allocation profiles of a row's solver alone, and
// sums them by kind of time, by stage and by source line.
//
// Two profiles of equal duration would hide a speed-up, and equal work would
// leave a solver 100 times faster with no samples. So each row runs whole
// passes for the same time, and its profiles are scaled to the same work.
package profile

import (
	"fmt"
	"runtime"
	"time"

	"github.com/google/pprof/profile"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/heap"
)

// rounds is the number of turns in which the rows share out a drift of the machine.
const rounds = 3

// A Profile is one row's profiles.
type Profile struct {
	suite.Row
	cpu, allocs *profile.Profile
	samples     int           // of the CPU
	duration    time.Duration // in which they were taken
}

// Take verifies rows and profiles each for about duration, on one thread.
func Take(rows []suite.Row, duration time.Duration, progress ui.Progress) ([]Profile, error) {
	defer progress.Clear()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	defer func(rate int) { runtime.MemProfileRate = rate }(runtime.MemProfileRate)
	runtime.MemProfileRate = 0 // or the heap profiler would show in the CPU profile
	runners, err := suite.VerifyAll(rows, progress.Show)
	if err != nil {
		return nil, err
	}

	pacer := heap.NewPacer()
	defer pacer.Restore()
	recordings := make([][]recording, len(rows))
	for round := range rounds {
		for i, runner := range runners {
			done := float64(round*len(rows)+i) / float64(rounds*len(rows))
			progress.Show(done, fmt.Sprintf("profiling %s, round %d of %d", runner, round+1, rounds))
			pacer.Pace()
			r, err := recordCPU(runner, duration/rounds)
			if err != nil {
				return nil, err
			}
			recordings[i] = append(recordings[i], r)
		}
	}

	profiles := make([]Profile, len(rows))
	for i, runner := range runners {
		progress.Show(1, "allocations of "+runner.String())
		p := Profile{Row: runner.Row}
		for _, r := range recordings[i] {
			p.duration += r.elapsed
		}
		if p.cpu, p.samples, err = mergeCPU(runner.Row, recordings[i]); err != nil {
			return nil, err
		}
		if p.allocs, err = takeAllocs(runner); err != nil {
			return nil, err
		}
		profiles[i] = p
	}
	return profiles, nil
}
