package profile

import (
	"bytes"
	"runtime"
	"runtime/pprof"
	"slices"

	"github.com/google/pprof/profile"

	"github.com/boardbench/boardbench/internal/suite"
)

// The first values of a sample in the runtime's allocation profile. The rest are of memory in use.
const (
	objectsIndex = iota
	bytesIndex
)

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
	p.Sample = slices.DeleteFunc(p.Sample, func(s *profile.Sample) bool {
		return s.Value[objectsIndex] <= 0 || !stackOf(s).calls(passFunction)
	})

	cases := len(runner.Set.Answers)
	keepValues(p, objectsIndex, bytesIndex+1) // memory in use would mean nothing once scaled
	scaleToWork(p, cases)
	p.Comments = []string{rowComment(runner.Row, cases)}
	return p, runner.Check()
}
