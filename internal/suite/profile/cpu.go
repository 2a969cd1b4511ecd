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

// The values of a sample in the runtime's CPU profile.
const (
	countIndex = iota
	nanosecondsIndex
)

// A recording is one round's CPU profile of a row.
type recording struct {
	raw     []byte // parsed only at the end, or the collector would scan it in later rounds
	cases   int
	elapsed time.Duration
	cpuTime time.Duration // 0 if only the profile knows
}

// recordCPU profiles whole passes for about duration.
func recordCPU(runner *suite.Runner, duration time.Duration) (recording, error) {
	runtime.GC() // so that no row pays for another's garbage
	var raw bytes.Buffer
	if err := pprof.StartCPUProfile(&raw); err != nil {
		return recording{}, err
	}
	began := time.Now()
	timer := startSampleTimer()
	passes := 0
	for passes == 0 || time.Since(began) < duration {
		timer.followThread()
		// Reading the clock after each pass would show in the profile of a small workload.
		for range passes/16 + 1 {
			runner.Pass()
			passes++
		}
	}
	cpuTime := timer.stop()
	elapsed := time.Since(began)
	pprof.StopCPUProfile()
	return recording{raw.Bytes(), passes * len(runner.Set.Answers), elapsed, cpuTime}, runner.Check()
}

// mergeCPU makes one scaled profile of a row's recordings, and counts its samples.
//
// The runtime takes every sample for runtimePeriod, however many arrive. Here
// they share the CPU time that was used, so the total is true at any rate.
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
	if p, err = profile.Merge(parts); err != nil {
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

	keepValues(p, nanosecondsIndex, nanosecondsIndex+1) // a count would mean nothing once scaled
	scaleToWork(p, cases)
	p.Comments = []string{rowComment(row, cases), samplesComment(samples)}
	return p, samples, nil
}

func deleteSamplesIn(p *profile.Profile, prefixes ...string) {
	p.Sample = slices.DeleteFunc(p.Sample, func(s *profile.Sample) bool { return stackOf(s).calls(prefixes...) })
}
