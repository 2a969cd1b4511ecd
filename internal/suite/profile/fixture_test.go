package profile

import (
	"bytes"
	"slices"
	"testing"

	"github.com/google/pprof/profile"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/puzzle"
)

var testRow = suite.Row{
	Workload: suite.Workload{Puzzle: puzzle.Shark, Name: "live"},
	Impl:     impl.Implementation{Name: "hybrid"},
}

var (
	pass     = frame{passFunction, sourceRoot + "internal/suite/row.go", 80}
	step     = vectorFrame("(*Frontier).step", "frontier.go", 1)
	makeRoom = vectorFrame("(*Frontier).makeRoom", "frontier.go", 2)
	expand3  = vectorFrame("expand3", "kernels_amd64.s", 3)
	expand14 = vectorFrame("expand14", "kernels_amd64.s", 14)
	memmove  = frame{"runtime.memmove", "/goroot/src/runtime/memmove_amd64.s", 5}
	mallocgc = frame{"runtime.mallocgc", "/goroot/src/runtime/malloc.go", 6}
	gcAssist = frame{"runtime.gcAssistAlloc", "/goroot/src/runtime/mgcmark.go", 7}
	schedule = frame{"runtime.schedule", "/goroot/src/runtime/proc.go", 8}
)

func vectorFrame(function, file string, line int) frame {
	const pkg = "impl/internal/vector"
	return frame{function: modulePrefix + pkg + "." + function, file: sourceRoot + pkg + "/" + file, line: line}
}

// A hit is a stack and the number of its samples.
type hit struct {
	count int64
	stack stack
}

// searchHits are 100 samples with every kind of time.
var searchHits = []hit{
	{25, stack{pass, step, expand14}},
	{20, stack{pass, step, makeRoom, step, expand3}},
	{22, stack{pass, step}},
	{8, stack{pass, step, memmove}},
	{12, stack{pass, step, mallocgc}},
	{9, stack{pass, step, mallocgc, gcAssist}},
	{4, stack{schedule}},
}

// runtimeProfile returns a CPU profile as the runtime writes it, with 10 ms for each sample.
func runtimeProfile(hits []hit) *profile.Profile {
	cpu := &profile.ValueType{Type: "cpu", Unit: "nanoseconds"}
	p := &profile.Profile{
		SampleType: []*profile.ValueType{{Type: "samples", Unit: "count"}, cpu},
		PeriodType: cpu,
		Period:     1e7,
	}
	for _, h := range hits {
		sample := &profile.Sample{Value: []int64{h.count, h.count * p.Period}}
		for _, f := range slices.Backward(h.stack) {
			id := uint64(len(p.Location) + 1)
			function := &profile.Function{ID: id, Name: f.function, Filename: f.file}
			location := &profile.Location{ID: id, Line: []profile.Line{{Function: function, Line: int64(f.line)}}}
			p.Function = append(p.Function, function)
			p.Location = append(p.Location, location)
			sample.Location = append(sample.Location, location)
		}
		p.Sample = append(p.Sample, sample)
	}
	return p
}

func encoded(t *testing.T, p *profile.Profile) []byte {
	t.Helper()
	var data bytes.Buffer
	if err := p.Write(&data); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

// profileOf returns the profile of a million cases in 100 ms.
func profileOf(t *testing.T, hits []hit) Profile {
	t.Helper()
	r := recording{raw: encoded(t, runtimeProfile(hits)), cases: scaledCases, cpuTime: 1e8}
	cpu, samples, err := mergeCPU(testRow, []recording{r})
	if err != nil {
		t.Fatal(err)
	}
	return Profile{Row: testRow, cpu: cpu, allocs: new(profile.Profile), samples: samples, duration: r.cpuTime}
}
