// Package profile takes CPU and allocation profiles of a row's solver alone.
//
// Two profiles of equal duration would hide a speed-up, and equal work would
// leave a solver 100 times faster with no samples. So each row runs whole
// passes for the same time, and its profiles are scaled to the same work.
package profile

import (
	"bytes"
	"fmt"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"time"

	"github.com/google/pprof/profile"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/sys/atomicfile"
)

// work is the number of cases that every profile stands for. With a million,
// pprof's milliseconds read as nanoseconds a case.
const work = 1e6

// rounds is the number of turns in which the rows share out a drift of the machine.
const rounds = 3

// A Profile is one row's profiles.
type Profile struct {
	*suite.Runner
	cpu, allocs *profile.Profile
	samples     int64 // of the CPU, before scaling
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
	parts, cases := make([][]*profile.Profile, len(rows)), make([]int, len(rows))
	for round := range rounds {
		for i, runner := range runners {
			progress.Show(float64(round*len(rows)+i)/float64(rounds*len(rows)), "profiling "+runner.String())
			part, passes, err := takeCPU(runner, duration/rounds)
			if err != nil {
				return nil, err
			}
			parts[i], cases[i] = append(parts[i], part), cases[i]+passes*len(runner.Set.Answers)
		}
	}

	profiles := make([]Profile, len(rows))
	for i, runner := range runners {
		p := &profiles[i]
		p.Runner = runner
		if p.cpu, err = profile.Merge(parts[i]); err != nil {
			return nil, err
		}
		for _, sample := range p.cpu.Sample {
			p.samples += sample.Value[0]
		}
		if p.allocs, err = takeAllocs(runner); err != nil {
			return nil, err
		}
		// A count of samples would mean nothing once scaled, nor would memory in use.
		normalize(p.cpu, runner, cases[i], 1, 2)
		normalize(p.allocs, runner, len(runner.Set.Answers), 0, 2)
	}
	return profiles, nil
}

func takeCPU(runner *suite.Runner, duration time.Duration) (p *profile.Profile, passes int, err error) {
	runtime.GC() // so that no row pays for another's garbage
	var raw bytes.Buffer
	if err := pprof.StartCPUProfile(&raw); err != nil {
		return nil, 0, err
	}
	// Reading the clock after each pass would show in the profile of a small workload.
	for began := time.Now(); passes == 0 || time.Since(began) < duration; {
		for range passes/16 + 1 {
			runner.Pass()
			passes++
		}
	}
	pprof.StopCPUProfile()
	if p, err = profile.Parse(&raw); err != nil {
		return nil, 0, err
	}
	p.Sample = slices.DeleteFunc(p.Sample, func(s *profile.Sample) bool { return calls(s, "runtime/pprof.") })
	return p, passes, runner.Check()
}

// takeAllocs records every allocation of one pass. The runtime's profile covers
// the life of the process, so it takes the difference, and keeps only the solver's part.
func takeAllocs(runner *suite.Runner) (*profile.Profile, error) {
	runtime.MemProfileRate = 1
	var raw [2]bytes.Buffer
	for i := range raw {
		if i == 1 {
			runner.Pass()
		}
		runtime.GC() // publishes the allocations so far
		if err := pprof.Lookup("allocs").WriteTo(&raw[i], 0); err != nil {
			return nil, err
		}
	}
	runtime.MemProfileRate = 0 // or parsing would be profiled, slowly
	var parsed [2]*profile.Profile
	for i := range raw {
		var err error
		if parsed[i], err = profile.Parse(&raw[i]); err != nil {
			return nil, err
		}
	}
	parsed[0].Scale(-1)
	p, err := profile.Merge(parsed[:])
	if err != nil {
		return nil, err
	}
	p.Sample = slices.DeleteFunc(p.Sample, func(s *profile.Sample) bool { return s.Value[0] <= 0 || !calls(s, passFunction) })
	return p, runner.Check()
}

const passFunction = "internal/suite.(*Runner).Pass"

// normalize keeps the sample types from first up to end, and scales p from cases to work.
func normalize(p *profile.Profile, runner *suite.Runner, cases, first, end int) {
	p.SampleType = p.SampleType[first:end]
	for _, sample := range p.Sample {
		sample.Value = sample.Value[first:end]
	}
	factor := work / float64(cases)
	p.Scale(factor)
	p.DurationNanos = int64(float64(p.DurationNanos) * factor)
	p.Comments = []string{fmt.Sprintf("%s: %d cases, scaled to %.0f", runner, cases, float64(work))}
}

// calls reports whether a function on the sample's stack has one of parts in its name.
func calls(s *profile.Sample, parts ...string) bool {
	return slices.ContainsFunc(stack(s), func(name string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(name, part) })
	})
}

// stack returns the names of a sample's functions, the innermost first.
func stack(s *profile.Sample) (names []string) {
	for _, location := range s.Location {
		for _, line := range location.Line {
			names = append(names, line.Function.Name)
		}
	}
	return names
}

// Files returns profiles as files in dir, for go tool pprof.
func Files(profiles []Profile, dir string) (files []atomicfile.File, err error) {
	for _, p := range profiles {
		for kind, data := range map[string]*profile.Profile{"cpu": p.cpu, "allocs": p.allocs} {
			var raw bytes.Buffer
			if err := data.Compact().Write(&raw); err != nil {
				return nil, err
			}
			files = append(files, atomicfile.File{Path: p.path(dir, kind), Data: raw.Bytes()})
		}
	}
	return files, nil
}

func (p Profile) path(dir, kind string) string {
	return filepath.Join(dir, fmt.Sprintf("%s-%s-%s.%s.pprof", p.Workload.Puzzle, p.Workload.Name, p.Impl.Name, kind))
}
