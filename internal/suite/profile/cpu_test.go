package profile

import (
	"testing"
	"time"
)

func TestMergeCPU(t *testing.T) {
	asleep := stack{schedule, {function: "runtime.notesleep"}}
	profiler := stack{{function: "runtime/pprof.profileWriter"}}
	for _, test := range []struct {
		name        string
		hits        []hit
		cases       int
		cpuTime     time.Duration
		wantPerCase int64
		wantSamples int
	}{
		{"a slow solver", searchHits, 100_000, time.Second, 10_000, 200},
		{"a fast one in the same time", searchHits, 8_000_000, time.Second, 125, 200},
		{"ten times the rate", []hit{{1000, stack{pass}}}, 100_000, time.Second, 10_000, 2000},
		{"no clock", []hit{{50, stack{pass}}}, 100_000, 0, 5000, 100},
		{"sleep takes no time", []hit{{50, stack{pass}}, {50, asleep}}, 100_000, time.Second, 10_000, 100},
		{"the profiler's time is left out", []hit{{90, stack{pass}}, {10, profiler}}, 100_000, time.Second, 9000, 180},
		{"no samples", nil, 100_000, time.Second, 0, 0},
	} {
		t.Run(test.name, func(t *testing.T) {
			round := recording{raw: encoded(t, runtimeProfile(test.hits)), cases: test.cases, cpuTime: test.cpuTime}
			p, samples, err := mergeCPU(testRow, []recording{round, round})
			if err != nil {
				t.Fatal(err)
			}
			got := total(p, 0) / scaledCases
			if got != test.wantPerCase || samples != test.wantSamples {
				t.Errorf("%d ns/case from %d samples, want %d from %d",
					got, samples, test.wantPerCase, test.wantSamples)
			}
		})
	}
}
