//go:build ignore

// This file joins package testing, in Go 1.23 or later. The edits in edits.go
// make benchmark.go call these hooks. The modes and units are those of protocol.go.

package testing

import (
	"context"
	benchprobe "internal/cfg"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"slices"
	"time"
)

// The probe's state has no lock. Package testing runs one benchmark function at
// a time, and a B's timer must not be used concurrently.
var (
	probeResets        int    // calls of ResetTimer in this call of the benchmark function
	probeNeverResets   string // the name of a benchmark that does not call ResetTimer itself
	probeParallel      bool   // this call has used RunParallel with GOMAXPROCS > 1
	probeCgoCalls      int64  // runtime.NumCgoCall before this call
	probeQueuedAtReset int64  // the queue time of all threads at the last reset
	probeGCsAtReset    uint32 // MemStats.NumGC at the last reset

	probeHasOneProc bool // setOneProc has lowered GOMAXPROCS
	probeUsualProcs = runtime.GOMAXPROCS(0)

	probeProfile *os.File
	probeUntimed context.Context // carries the profile label for untimed work

	probeBegan probeTimes // when the timer last started; in watch mode, when the call began
	probeTotal probeTimes // summed over the timed spans since the last reset
)

// probeTimes are readings of several clocks, in nanoseconds, and a count of context switches.
type probeTimes struct {
	wall    int64
	thread  int64 // CPU time of the benchmark's thread
	process int64 // CPU time of all threads
	queued  int64 // time spent waiting for a CPU
	blocks  int64 // how often the benchmark's thread blocked
}

// probeEnter runs before each call of a benchmark function.
func probeEnter(b *B) {
	// RunParallel sizes its batches from the previous run. With a fixed N that is one
	// cold op, and the batches would be so small that distributing them dominates.
	if b.benchTime.n > 0 {
		b.previousN = b.N
		b.previousDuration = 10 * time.Millisecond
	}
	b.probeInCall = true
	probeResets = 0
	probeRunning(b)
	switch benchprobe.Mode {
	case "paired", "sliced":
		// For each -count after the first, package testing makes a B without a parent.
		isRepeat := b.parent == nil && b.name != "Main"
		if isRepeat {
			b.benchTime.n = benchprobe.N
		}
	case "watch":
		probeBegan.process, probeBegan.queued = benchprobe.SchedulerTimes()
		probeBegan.wall = benchprobe.Now(benchprobe.WallClock)
	case "trial":
		probeCgoCalls = runtime.NumCgoCall()
		runtime.LockOSThread() // so that other goroutines' work shows up on other threads
		b.Cleanup(runtime.UnlockOSThread)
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
	if benchprobe.Mode == "watch" && b.name != "" {
		benchprobe.SetBenchmark(b.name)
	}
}

func probeOmits(name string) bool { return slices.Contains(benchprobe.Omitted, name) }

// probeLeave runs after each call of a benchmark function, and adds the probe's units to its result.
func probeLeave(b *B) {
	b.probeInCall = false
	if probeParallel {
		b.extra["probe-parallel"] = 1
		probeParallel = false
	}
	if ns, reported := b.extra["ns/op"]; reported && ns == 0 {
		delete(b.extra, "ns/op")
		b.extra["probe-no-time"] = 1
	} else if reported {
		b.extra["probe-own-time"] = 1
	}
	switch benchprobe.Mode {
	case "paired":
		if probeResets == 1 {
			probeNeverResets = b.name
		}
		restoreProcs()
	case "watch":
		probeReportLoad(b)
	case "trial":
		probeReportTrial(b)
	case "profile":
		pprof.StopCPUProfile()
	}
}

// probeReportLoad adds the units probe.Queued and probe.Busy.
func probeReportLoad(b *B) {
	wall := benchprobe.Now(benchprobe.WallClock) - probeBegan.wall
	ran, queued := benchprobe.SchedulerTimes()
	ran = max(ran-probeBegan.process, 0)
	queued = max(queued-probeBegan.queued, 0)
	b.extra["probe-queued"] = float64(queued) / float64(max(wall, ran+queued, 1))
	b.extra["probe-busy"] = float64(ran+queued) / float64(max(wall, 1))
}

// probeReportTrial adds the units that show whether the CPU clock suits a benchmark.
func probeReportTrial(b *B) {
	t := probeTotal
	otherThreads := t.process - t.thread
	displaced := max(t.queued, otherThreads) // time for which other work had the CPU
	// With one P and no cgo calls, other goroutines alternated with this one. That is not parallel work.
	isSerial := runtime.GOMAXPROCS(0) == 1 && runtime.NumCgoCall() == probeCgoCalls
	if isSerial && otherThreads > t.thread/20 {
		_, queued := benchprobe.SchedulerTimes()
		displaced = otherThreads + queued - probeQueuedAtReset
		otherThreads = 0
	}
	// If the thread never blocked, a hypervisor took the time that is unaccounted for.
	if t.blocks > 0 {
		b.extra["probe-waiting"] = float64(t.wall-t.thread-displaced) / float64(max(t.wall, 1))
	}
	b.extra["probe-elsewhere"] = float64(otherThreads) / float64(max(t.process, 1))
}

// probeReset runs at the start of ResetTimer.
func probeReset(b *B) {
	switch benchprobe.Mode {
	case "paired":
		// Package testing makes the first reset. A second one marks the end of the benchmark's set-up.
		probeResets++
		probeFinishCollecting()
		if benchprobe.OneProc && (probeResets > 1 || probeNeverResets == b.name) {
			setOneProc()
		}
		benchprobe.WaitForPeer()
	case "sliced":
		// Waiting for the peer costs a time slice, so skip it during warm-up.
		if b.benchTime.n == benchprobe.N && b.name != "Main" {
			benchprobe.WaitForPeer()
		}
	case "trial":
		probeTotal = probeTimes{}
		probeResets++
		probeFinishCollecting()
		probePostponeGC()
		_, probeQueuedAtReset = benchprobe.SchedulerTimes()
	case "profile":
		if b.name != "Main" && !b.hasSub.Load() {
			probeRestartProfile()
		}
	}
}

// setOneProc sets GOMAXPROCS to 1, unless the benchmark or a flag has changed it.
// With several Ps on one CPU, the collector's threads spin waiting for each other,
// which takes as long as the benchmark itself and varies far more.
func setOneProc() {
	if runtime.GOMAXPROCS(0) == probeUsualProcs {
		previous := runtime.GOMAXPROCS(1)
		probeHasOneProc = previous != 1
	}
}

func restoreProcs() {
	if probeHasOneProc {
		probeHasOneProc = false
		runtime.GOMAXPROCS(probeUsualProcs)
	}
}

// probeCollect replaces the runtime.GC that precedes each call of a benchmark function.
func probeCollect() {
	if benchprobe.Mode == "paired" || benchprobe.Mode == "trial" {
		setOneProc()
		defer restoreProcs()
	}
	runtime.GC()
}

// probeFinishCollecting completes a collection that the set-up started. Its cost
// is negligible in go test's one-second run, but not in a short sample.
func probeFinishCollecting() {
	setOneProc()
	defer restoreProcs()
	debug.SetGCPercent(debug.SetGCPercent(-1)) // waits for the mark phase
	runtime.ReadMemStats(&memStats)
	if probeResets > 1 && memStats.NumGC != probeGCsAtReset {
		runtime.GC() // waits for the sweep phase
		runtime.ReadMemStats(&memStats)
	}
	probeGCsAtReset = memStats.NumGC
}

// probePostponeGC lets the heap grow by about 512 MiB before the next collection,
// so that the collector's threads are not mistaken for parallel work.
func probePostponeGC() {
	const (
		headroom = 512 << 20
		minHeap  = 4 << 20
	)
	runtime.ReadMemStats(&memStats)
	debug.SetGCPercent(-1) // waits for a collection that is under way
	debug.SetGCPercent(100 + int(100*headroom/max(memStats.HeapAlloc, minHeap)))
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

// probeStart reads the mode's clock when the timer starts.
func probeStart() highPrecisionTime {
	switch benchprobe.Mode {
	case "paired":
		return highPrecisionTime{time.Unix(0, benchprobe.CPUTime())}
	case "sliced":
		return highPrecisionTime{time.Unix(0, benchprobe.UnstoppedTime())}
	case "trial":
		probeBegan.queued = benchprobe.ThreadQueueTime()
		probeBegan.blocks = benchprobe.ThreadBlockCount()
		probeBegan.process = benchprobe.CPUTime()
		probeBegan.thread = benchprobe.Now(benchprobe.ThreadClock)
		probeBegan.wall = benchprobe.Now(benchprobe.WallClock)
	case "profile":
		pprof.SetGoroutineLabels(context.Background())
	}
	return highPrecisionTimeNow()
}

// probeSince returns the time since start by the mode's clock.
func probeSince(start highPrecisionTime) time.Duration {
	if benchprobe.Mode == "paired" || benchprobe.Mode == "sliced" {
		return probeStart().now.Sub(start.now)
	}
	return highPrecisionTimeSince(start)
}

// probeStop is probeSince for a timer that is being stopped.
func probeStop(start highPrecisionTime) time.Duration {
	elapsed := probeSince(start)
	switch {
	case benchprobe.Mode == "trial":
		probeTotal.wall += benchprobe.Now(benchprobe.WallClock) - probeBegan.wall
		probeTotal.thread += benchprobe.Now(benchprobe.ThreadClock) - probeBegan.thread
		probeTotal.process += benchprobe.CPUTime() - probeBegan.process
		probeTotal.queued += benchprobe.ThreadQueueTime() - probeBegan.queued
		probeTotal.blocks += benchprobe.ThreadBlockCount() - probeBegan.blocks
	case probeUntimed != nil:
		pprof.SetGoroutineLabels(probeUntimed)
	}
	return elapsed
}
