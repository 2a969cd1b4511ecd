//go:build ignore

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

// probeEnter is called before a benchmark's function, and probeLeave after it.
func probeEnter(b *B) {
	// RunParallel sizes its batches by the run before. With a fixed N that is one
	// cold op, and the batches would be so small that handing them out dominates.
	if b.benchTime.n > 0 {
		b.previousN, b.previousDuration = b.N, 10*time.Millisecond
	}
	b.probeInCall, probeResets = true, 0
	probeRunning(b)
	switch benchprobe.Mode {
	case "paired", "sliced":
		if isRepeat := b.parent == nil && b.name != "Main"; isRepeat {
			b.benchTime.n = benchprobe.N
		}
	case "watch":
		probeBegan.process, probeBegan.queued = benchprobe.Scheduled()
		probeBegan.wall = benchprobe.Now(benchprobe.WallClock)
	case "trial":
		probeCgoCalls = runtime.NumCgoCall()
		runtime.LockOSThread() // so that any other goroutine's work is another thread's
		b.Cleanup(runtime.UnlockOSThread)
	}
}

// probeSignal says that a benchmark's goroutine is done. Package testing does so during a panic too, and
// may then print PASS and exit before the runtime ends the process. A bare Goexit looks alike, and is only delayed.
func probeSignal(b *B) {
	if b.probeInCall && !b.finished {
		time.AfterFunc(5*time.Second, func() { b.signal <- true })
		return
	}
	b.signal <- true
}

// probeRunning is also called when a sub-benchmark of b has ended. One that testing.Benchmark runs has no name.
func probeRunning(b *B) {
	if benchprobe.Mode == "watch" && b.name != "" {
		benchprobe.Running(b.name)
	}
}

func probeOmits(name string) bool { return slices.Contains(benchprobe.Omitted, name) }

var (
	probeParallel      bool
	probeCgoCalls      int64 // before this call of a benchmark
	probeQueuedAtReset int64 // of all threads
)

func probeLeave(b *B) {
	b.probeInCall = false
	if probeParallel {
		b.extra["probe-parallel"], probeParallel = 1, false
	}
	if ns, own := b.extra["ns/op"]; own && ns == 0 {
		delete(b.extra, "ns/op")
		b.extra["probe-no-time"] = 1
	} else if own {
		b.extra["probe-own-time"] = 1
	}
	switch benchprobe.Mode {
	case "paired":
		if probeResets == 1 {
			probeNeverResets = b.name
		}
		restoreProcs()
	case "watch":
		wall := benchprobe.Now(benchprobe.WallClock) - probeBegan.wall
		ran, queued := benchprobe.Scheduled()
		ran, queued = max(ran-probeBegan.process, 0), max(queued-probeBegan.queued, 0)
		b.extra["probe-queued"] = float64(queued) / float64(max(wall, ran+queued, 1))
		b.extra["probe-busy"] = float64(ran+queued) / float64(max(wall, 1))
	case "trial":
		probeReportTrial(b)
	case "profile":
		pprof.StopCPUProfile()
	}
}

func probeReportTrial(b *B) {
	t := probeTotal
	elsewhere := t.process - t.thread
	lost := max(t.queued, elsewhere)
	// With one P, goroutines on other threads only took turns with this one.
	if runtime.GOMAXPROCS(0) == 1 && runtime.NumCgoCall() == probeCgoCalls && elsewhere > t.thread/20 {
		_, queued := benchprobe.Scheduled()
		lost, elsewhere = elsewhere+queued-probeQueuedAtReset, 0
	}
	if t.sleeps > 0 { // or else what is missing was taken by a hypervisor
		b.extra["probe-waiting"] = float64(t.wall-t.thread-lost) / float64(max(t.wall, 1))
	}
	b.extra["probe-elsewhere"] = float64(elsewhere) / float64(max(t.process, 1))
}

func probeReset(b *B) {
	switch benchprobe.Mode {
	case "paired":
		// The first reset is testing's own. What comes before another is set-up.
		probeResets++
		probeFinishCollecting()
		if benchprobe.OneProc && (probeResets > 1 || probeNeverResets == b.name) {
			setOneProc()
		}
		benchprobe.Meet()
	case "sliced":
		if b.benchTime.n == benchprobe.N && b.name != "Main" { // a meeting costs a turn, so a warm-up has none
			benchprobe.Meet()
		}
	case "trial":
		probeTotal = probeTimes{}
		probeResets++
		probeFinishCollecting()
		probePostponeGC()
		_, probeQueuedAtReset = benchprobe.Scheduled()
	case "profile":
		if b.name != "Main" && !b.hasSub.Load() {
			probeRestartProfile()
		}
	}
}

var (
	probeResets      int    // in this call of a benchmark
	probeNeverResets string // a benchmark that is timed from its first line
	probeHasOneProc  bool
	probeUsualProcs  = runtime.GOMAXPROCS(0)
)

// setOneProc leaves the runtime one thread to work with. With more on one CPU,
// the collector's threads spin in wait for each other, which takes as long as a
// benchmark and varies far more. A GOMAXPROCS that somebody has chosen stands.
func setOneProc() {
	if runtime.GOMAXPROCS(0) == probeUsualProcs {
		probeHasOneProc = runtime.GOMAXPROCS(1) != 1
	}
}

func restoreProcs() {
	if probeHasOneProc {
		probeHasOneProc = false
		runtime.GOMAXPROCS(probeUsualProcs)
	}
}

// probeCollect stands in for the collection before each call of a benchmark.
func probeCollect() {
	if benchprobe.Mode == "paired" || benchprobe.Mode == "trial" {
		setOneProc()
		defer restoreProcs()
	}
	runtime.GC()
}

var probeCollections uint32 // at the last reset

// probeFinishCollecting keeps a collection that the set-up began out of the
// sample. Over go test's second it would hardly count.
func probeFinishCollecting() {
	setOneProc()
	defer restoreProcs()
	debug.SetGCPercent(debug.SetGCPercent(-1)) // waits for the marking
	if runtime.ReadMemStats(&memStats); probeResets > 1 && memStats.NumGC != probeCollections {
		runtime.GC() // and this for the sweeping
		runtime.ReadMemStats(&memStats)
	}
	probeCollections = memStats.NumGC
}

// probePostponeGC keeps the collector's threads from passing for parallel work.
func probePostponeGC() {
	const room, leastHeap = 512 << 20, 4 << 20
	runtime.ReadMemStats(&memStats)
	debug.SetGCPercent(-1) // waits for a collection that is under way
	debug.SetGCPercent(100 + int(100*room/max(memStats.HeapAlloc, leastHeap)))
}

var (
	probeProfile *os.File
	probeUntimed context.Context
)

func probeRestartProfile() {
	if probeProfile == nil {
		probeProfile = os.NewFile(benchprobe.LogFile, "profile")
		probeUntimed = pprof.WithLabels(context.Background(), pprof.Labels("untimed", "true"))
	}
	pprof.StopCPUProfile()
	probeProfile.Truncate(0)
	probeProfile.Seek(0, io.SeekStart)
	runtime.SetCPUProfileRate(1000) // the first rate that is set counts; the kernel's tick may be slower
	pprof.StartCPUProfile(probeProfile)
}

// probeTimes are nanoseconds by several clocks, and how often the thread gave up its CPU.
type probeTimes struct{ wall, thread, process, queued, sleeps int64 }

var probeBegan, probeTotal probeTimes

func probeStart() highPrecisionTime {
	switch benchprobe.Mode {
	case "paired":
		return highPrecisionTime{time.Unix(0, benchprobe.Used())}
	case "sliced":
		return highPrecisionTime{time.Unix(0, benchprobe.Unstopped())}
	case "trial":
		probeBegan.queued, probeBegan.sleeps = benchprobe.Queued(), benchprobe.Sleeps()
		probeBegan.process = benchprobe.Used()
		probeBegan.thread = benchprobe.Now(benchprobe.ThreadClock)
		probeBegan.wall = benchprobe.Now(benchprobe.WallClock)
	case "profile":
		pprof.SetGoroutineLabels(context.Background())
	}
	return highPrecisionTimeNow()
}

func probeSince(start highPrecisionTime) time.Duration {
	if benchprobe.Mode == "paired" || benchprobe.Mode == "sliced" {
		return probeStart().now.Sub(start.now)
	}
	return highPrecisionTimeSince(start)
}

func probeStop(start highPrecisionTime) time.Duration {
	elapsed := probeSince(start)
	switch {
	case benchprobe.Mode == "trial":
		probeTotal.wall += benchprobe.Now(benchprobe.WallClock) - probeBegan.wall
		probeTotal.thread += benchprobe.Now(benchprobe.ThreadClock) - probeBegan.thread
		probeTotal.process += benchprobe.Used() - probeBegan.process
		probeTotal.queued += benchprobe.Queued() - probeBegan.queued
		probeTotal.sleeps += benchprobe.Sleeps() - probeBegan.sleeps
	case probeUntimed != nil:
		pprof.SetGoroutineLabels(probeUntimed)
	}
	return elapsed
}
