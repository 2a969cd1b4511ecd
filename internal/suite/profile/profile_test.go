package profile

import (
	"math"
	"testing"

	"github.com/google/pprof/profile"

	"github.com/boardbench/boardbench/internal/suite"
)

// Two profiles of one second each must come out as far apart as their solvers' speeds.
func TestProfilesAreScaledToEqualWork(t *testing.T) {
	for cases, wantPerCase := range map[int]float64{100_000: 10_000, 8_000_000: 125} {
		p := &profile.Profile{
			SampleType: []*profile.ValueType{{Type: "samples"}, {Type: "cpu"}},
			Sample:     []*profile.Sample{{Value: []int64{60, 6e8}}, {Value: []int64{40, 4e8}}},
		}
		normalize(p, new(suite.Runner), cases, 1, 2)
		if got := float64(total(p, 0)) / work; math.Abs(got-wantPerCase) > 1e-3 || p.SampleType[0].Type != "cpu" {
			t.Errorf("%d cases in a second come to %v ns each", cases, got)
		}
	}
}

func TestCosts(t *testing.T) {
	for want, names := range map[cost][]string{
		kernel:     {"vector.play", passFunction},
		allocation: {"runtime.memclrNoHeapPointers", "runtime.mallocgc", passFunction},
		collection: {"runtime.gcAssistAlloc", "runtime.mallocgc", passFunction},
		other:      {"runtime.schedule"},
	} {
		location := new(profile.Location)
		for _, name := range names {
			location.Line = append(location.Line, profile.Line{Function: &profile.Function{Name: name}})
		}
		if got := costOf(&profile.Sample{Location: []*profile.Location{location}}); got != want {
			t.Errorf("%v: got %v, want %v", names, got, want)
		}
	}
}
