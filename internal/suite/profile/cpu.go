package profile

import (
	"bytes"
	"cmp"
	"runtime"
	"runtime/pprof"
	"slices"
	"time"

	"github.com/google/pprof/profile"

	"github.com/boardbench/boardbench/internal/suite"
)

// runtimePeriod is the CPU time between the samples that the runtime takes by itself.
const runtimePeriod = 10 * time.Millisecond

// Indexes of a sample's values in the runtime's CPU profile.
const (
	countIndex = iota
	nanosecondsIndex
)

// A recording is one round's CPU profile of a row.
type recording struct {
	raw     []byte // left unparsed until the end, so that the collector need not scan it in later rounds
	cases   int
	elapsed time.Duration
	cpuTime time.Duration // 0 if not measured; the profile's own total is then used
}

// recordCPU profiles whole passes for about duration.
func recordCPU(runner *suite.Runner, duration time.Duration) (recording, error) {
	runtime.GC() // so that no row is charged for collecting another row's allocations
	var raw bytes.Buffer
	if err := pprof.StartCPUProfile(&raw); err != nil {
		return recording{}, err
	}
	start := time.Now()
	timer := startSampleTimer()
	passes := 0
	for passes == 0 || time.Since(start) < duration {
		timer.followThread()
		// Reading the clock after each pass would show in the profile of a small workload.
		for range passes/16 + 1 {
			runner.Pass()
			passes++
		}
	}
	cpuTime := timer.stop()
	elapsed := time.Since(start)
	pprof.StopCPUProfile()
	cases := passes * len(runner.Set.Answers)
	return recording{raw: raw.Bytes(), cases: cases, elapsed: elapsed, cpuTime: cpuTime}, runner.Check()
}

// mergeCPU merges a row's recordings into one scaled profile, and counts its samples.
//
// The runtime weights every sample as runtimePeriod, whatever the actual rate. mergeCPU instead
// divides the measured CPU time among the samples, so that the total is correct at any rate.
func mergeCPU(row suite.Row, recordings []recording) (p *profile.Profile, samples int, err error) {
	var parts []*profile.Profile
	var cases int
	var cpuTime time.Duration
	for _, r := range recordings {
		part, err := profile.ParseData(r.raw)
		if err != nil {
			return nil, 0, err
		}
		parts = append(parts, part)
		cases += r.cases
		cpuTime += cmp.Or(r.cpuTime, time.Duration(total(part, nanosecondsIndex)))
	}
	p, err = profile.Merge(parts)
	if err != nil {
		return nil, 0, err
	}

	// The sample timer also signals a thread that has gone to sleep, which uses no CPU time.
	deleteSamplesIn(p, "runtime.notesleep", "runtime.notetsleep", "runtime.netpoll")
	p.Period = cpuTime.Nanoseconds() / max(total(p, countIndex), 1)
	deleteSamplesIn(p, "runtime/pprof.")
	for _, sample := range p.Sample {
		sample.Value[nanosecondsIndex] = sample.Value[countIndex] * p.Period
	}
	samples = int(total(p, countIndex))

	keepValues(p, nanosecondsIndex, nanosecondsIndex+1) // a count is meaningless once scaled
	scaleToFixedCases(p, cases)
	p.Comments = []string{rowComment(row, cases), samplesComment(samples)}
	return p, samples, nil
}

// deleteSamplesIn deletes the samples whose stack has a function with one of the prefixes.
func deleteSamplesIn(p *profile.Profile, prefixes ...string) {
	p.Sample = slices.DeleteFunc(p.Sample, func(s *profile.Sample) bool { return stackOf(s).calls(prefixes...) })
}
