//go:build ignore

// This file joins package testing, in Go 1.23 or later. The edits in edits.go
// make benchmark.go call these hooks. The units are those of protocol.go.

package testing

import (
	"context"
	benchprobe "internal/cfg"
	"io"
	"os"
	"runtime"
	"runtime/pprof"
	"time"
)

// The probe's state has no lock. Package testing runs one benchmark function at
// a time, and a B's timer must not be used concurrently.
var (
	probeRow     string // the requested row that started last
	probeStalled bool   // its timer has run during a stall
	probeStalls  uint64 // Page.Stalls at the last reset

	probeLive uint64 // at the start of the last call

	probeBegan                   = time.Now()
	probeElsewhere, probeBlocked int64 // probeMissed at the last reset

	probeProfile *os.File
	probeUntimed context.Context // carries the profile label for untimed work
)

// probeWants reports whether a benchmark that the pattern selects is to run.
func probeWants(name string) bool {
	_, isRow := benchprobe.Rows[name]
	return isRow || !benchprobe.Omitted[name] && (benchprobe.Parents[name] || len(benchprobe.Rows) == 0)
}

// probeEnter runs before each call of a benchmark function.
func probeEnter(b *B) {
	if length, isRow := benchprobe.Rows[b.name]; isRow {
		b.benchTime = durationOrCountFlag{n: int(length.N), d: time.Duration(length.Nanoseconds)}
		probeStartRow(b.name)
		if benchprobe.CPU >= 0 {
			b.Cleanup(benchprobe.Pin())
		}
	} else if benchprobe.Parents[b.name] {
		b.benchTime = durationOrCountFlag{n: 1} // it may be a row itself, as Get//users is beside Get//users/42
	}
	// RunParallel sizes its batches from the previous run. With a fixed N that is one
	// cold op, and the batches would be so small that distributing them dominates.
	if b.benchTime.n > 0 {
		b.previousN = b.N
		b.previousDuration = 10 * time.Millisecond
	}
	if benchprobe.Watching { // the collector has just run
		runtime.ReadMemStats(&memStats)
		probeLive = memStats.HeapAlloc
	}
	b.probeInCall = true
	probeRunning(b)
}

// probeStartRow advances the position to the next row, unless this one has started already.
func probeStartRow(name string) {
	const resetsPerRow = 1<<32 - 1
	if name == probeRow {
		return
	}
	probeRow, probeStalled = name, false
	if page := benchprobe.Page; page != nil {
		page.Position.Store(page.Position.Load() | resetsPerRow + 1)
	}
}

// probeSignal signals that a benchmark's goroutine is done. Package testing also
// signals during a panic, and could then print PASS and exit before the runtime
// reports the panic. So the signal is delayed if the function did not return. A
// bare runtime.Goexit looks the same, and only suffers the delay.
func probeSignal(b *B) {
	if b.probeInCall && !b.finished {
		time.AfterFunc(5*time.Second, func() { b.signal <- true })
		return
	}
	b.signal <- true
}

// probeRunning attributes the following log entries to b. It runs when b starts
// and after each sub-benchmark. It skips a B from testing.Benchmark, which has no name.
func probeRunning(b *B) {
	if benchprobe.Watching && b.name != "" {
		benchprobe.SetBenchmark(b.name)
	}
}

// probeLeave runs after each call of a benchmark function, and adds the probe's units to its result.
func probeLeave(b *B) {
	b.probeInCall = false
	if b.name == "" {
		return // the caller of testing.Benchmark may read the units
	}
	if ns, reported := b.extra["ns/op"]; reported && ns == 0 {
		delete(b.extra, "ns/op")
		b.extra["probe-no-time"] = 1
	}
	b.extra["probe-heap"] = float64(memStats.HeapInuse) // StopTimer has just read it
	b.extra["probe-live"] = float64(probeLive)
	if page := benchprobe.Page; page != nil && (probeStalled || page.Stalls.Load() != probeStalls) {
		probeStalled = true
		b.extra["probe-stalled"] = 1
	}
	if benchprobe.CPU >= 0 {
		elsewhere, blocked := probeMissed()
		b.extra["probe-missed"] = float64(max(elsewhere-probeElsewhere, blocked-probeBlocked, 0)) / float64(max(b.N, 1))
	}
	if benchprobe.Profiling {
		pprof.StopCPUProfile()
	}
}

// probeReset runs at the start of ResetTimer, which ends a benchmark's set-up.
func probeReset(b *B) {
	if b.name != probeRow {
		return
	}
	if page := benchprobe.Page; page != nil {
		probeStalls = page.Stalls.Load()
		if b.benchTime.n > 0 { // otherwise the sides may need different numbers of calls
			page.Position.Add(1)
		}
	}
	if benchprobe.CPU >= 0 {
		benchprobe.WaitForPeer()
		probeElsewhere, probeBlocked = probeMissed()
	}
	if benchprobe.Profiling {
		probeRestartProfile()
	}
}

// probeRestartProfile discards the CPU profile so far and starts a new one.
func probeRestartProfile() {
	if probeProfile == nil {
		probeProfile = os.NewFile(benchprobe.LogFile, "profile")
		probeUntimed = pprof.WithLabels(context.Background(), pprof.Labels("untimed", "true"))
	}
	pprof.StopCPUProfile()
	probeProfile.Truncate(0)
	probeProfile.Seek(0, io.SeekStart)
	// StartCPUProfile keeps a rate that is already set. The kernel's tick may limit it.
	runtime.SetCPUProfileRate(1000)
	pprof.StartCPUProfile(probeProfile)
}

// probeStart reads the clock when the timer starts.
func probeStart() highPrecisionTime {
	if probeUntimed != nil {
		pprof.SetGoroutineLabels(context.Background())
	}
	if benchprobe.CPU >= 0 {
		return highPrecisionTime{time.Unix(0, benchprobe.Now(benchprobe.ThreadClock))}
	}
	return highPrecisionTimeNow()
}

// probeSince returns the time since start.
func probeSince(start highPrecisionTime) time.Duration {
	if benchprobe.CPU >= 0 {
		return time.Unix(0, benchprobe.Now(benchprobe.ThreadClock)).Sub(start.now)
	}
	return highPrecisionTimeSince(start)
}

// probeStop is probeSince for a timer that is being stopped.
func probeStop(start highPrecisionTime) time.Duration {
	if probeUntimed != nil {
		pprof.SetGoroutineLabels(probeUntimed)
	}
	return probeSince(start)
}

// probeMissed returns what this thread's clock has missed so far, in nanoseconds:
// the work of other threads, and the time in which this one was blocked. The second is off by a constant.
func probeMissed() (elsewhere, blocked int64) {
	queued, thread := benchprobe.QueueTime(), benchprobe.Now(benchprobe.ThreadClock)
	return benchprobe.Now(benchprobe.ProcessClock) - thread, int64(time.Since(probeBegan)) - thread - queued
}
