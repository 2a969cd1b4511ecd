// Package profile takes CPU and allocation profiles of a row's solver alone, and
// breaks them down by kind of time, by stage and by source line.
//
// Profiles of equal duration would hide a speed-up, and profiles of equal work would
// leave a solver that is 100 times faster with no samples. So each row runs whole passes
// for the same time, and its profiles are then scaled to the same number of cases.
package profile

import (
	"fmt"
	"runtime"
	"time"

	"github.com/google/pprof/profile"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite"
)

// rounds is the number of interleaved rounds, which spread any drift in the machine's speed over all rows.
const rounds = 3

// A Profile holds one row's CPU and allocation profiles.
type Profile struct {
	suite.Row
	cpu, allocs *profile.Profile
	samples     int           // number of CPU samples
	duration    time.Duration // wall time of the CPU profile
}

// Take verifies rows and profiles each for about duration, on one thread.
func Take(rows []suite.Row, duration time.Duration, progress ui.Progress) ([]Profile, error) {
	defer progress.Clear()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	defer func(rate int) { runtime.MemProfileRate = rate }(runtime.MemProfileRate)
	runtime.MemProfileRate = 0 // keeps the heap profiler out of the CPU profile
	if _, err := suite.VerifyAll(rows, progress.Show); err != nil {
		return nil, err
	}

	recordings := make([][]recording, len(rows))
	for round := range rounds {
		for i, row := range rows {
			done := float64(round*len(rows)+i) / float64(rounds*len(rows))
			progress.Show(done, fmt.Sprintf("profiling %s, round %d of %d", row, round+1, rounds))
			// As in a test binary, only one solver is alive: the others would give the collector more to do.
			runner, err := row.Verify()
			if err != nil {
				return nil, err
			}
			r, err := recordCPU(runner, duration/rounds)
			if err != nil {
				return nil, err
			}
			recordings[i] = append(recordings[i], r)
		}
	}

	profiles := make([]Profile, len(rows))
	for i, row := range rows {
		progress.Show(1, "allocations of "+row.String())
		runner, err := row.Verify()
		if err != nil {
			return nil, err
		}
		p := Profile{Row: runner.Row}
		for _, r := range recordings[i] {
			p.duration += r.elapsed
		}
		p.cpu, p.samples, err = mergeCPU(runner.Row, recordings[i])
		if err != nil {
			return nil, err
		}
		p.allocs, err = takeAllocs(runner)
		if err != nil {
			return nil, err
		}
		profiles[i] = p
	}
	return profiles, nil
}
