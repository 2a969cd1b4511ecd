package profile

import (
	"bytes"
	"cmp"
	"io"
	"runtime"
	"runtime/pprof"
	"slices"

	"github.com/google/pprof/profile"

	"github.com/boardbench/boardbench/internal/suite"
)

// Indexes of a sample's values in the runtime's allocation profile. The later values describe memory in use.
const (
	objectsIndex = iota
	bytesIndex
)

// takeAllocs records every allocation of one pass. The runtime's profile covers the life of the
// process, so this subtracts a snapshot from before the pass, and keeps only the solver's samples.
func takeAllocs(runner *suite.Runner) (*profile.Profile, error) {
	runtime.MemProfileRate = 1
	before, beforeErr := allocsSoFar()
	runner.Pass()
	after, afterErr := allocsSoFar()
	runtime.MemProfileRate = 0 // profiling every allocation would make parsing slow

	p, err := parseDifference(before, after)
	if err := cmp.Or(beforeErr, afterErr, err); err != nil {
		return nil, err
	}
	p.Sample = slices.DeleteFunc(p.Sample, func(s *profile.Sample) bool {
		return s.Value[objectsIndex] <= 0 || !stackOf(s).calls(passFunction)
	})

	cases := len(runner.Set.Answers)
	keepValues(p, objectsIndex, bytesIndex+1) // memory in use is meaningless once scaled
	scaleToFixedCases(p, cases)
	p.Comments = []string{rowComment(runner.Row, cases)}
	return p, runner.Check()
}

// allocsSoFar returns a profile of all allocations so far.
func allocsSoFar() (io.Reader, error) {
	runtime.GC() // the profile includes only allocations from before the latest collection
	raw := new(bytes.Buffer)
	return raw, pprof.Lookup("allocs").WriteTo(raw, 0)
}

// parseDifference parses two profiles, and returns the second minus the first.
func parseDifference(rawBefore, rawAfter io.Reader) (*profile.Profile, error) {
	before, beforeErr := profile.Parse(rawBefore)
	after, afterErr := profile.Parse(rawAfter)
	if err := cmp.Or(beforeErr, afterErr); err != nil {
		return nil, err
	}
	before.Scale(-1)
	return profile.Merge([]*profile.Profile{before, after})
}
