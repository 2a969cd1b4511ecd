package profile

import (
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// samplePeriod is not a round number, so that sampling does not synchronise with periodic activity.
const samplePeriod = 997 * time.Microsecond

// A sampleTimer adds to the 100 samples a second that the runtime takes.
//
// The runtime's timers count CPU time, which Linux checks only at its tick, so
// runtime.SetCPUProfileRate gets at most 250 a second from most kernels. A timer
// on the monotonic clock has no such limit, and the runtime records a sample for
// every SIGPROF. TestTheSampleTimerAddsSamples guards that.
//
// With GOMAXPROCS at 1, one thread at a time runs all Go code, the collector
// included, so that is the only thread to signal.
type sampleTimer struct {
	cpuAtStart time.Duration
	thread     int
	id         int32
	exists     bool
}

func startSampleTimer() *sampleTimer { return &sampleTimer{cpuAtStart: processCPUTime()} }

// followThread directs the signals to the caller's thread, which changes now and then.
// If the kernel refuses, only the runtime's samples are taken, and the output warns if they are too few.
func (t *sampleTimer) followThread() {
	thread := unix.Gettid()
	if thread == t.thread {
		return
	}
	t.deleteTimer()
	t.thread = thread

	event := sigevent{signal: int32(unix.SIGPROF), notify: sigevThreadID, thread: int32(thread)}
	_, _, errno := unix.RawSyscall(unix.SYS_TIMER_CREATE,
		unix.CLOCK_MONOTONIC, uintptr(unsafe.Pointer(&event)), uintptr(unsafe.Pointer(&t.id)))
	if errno != 0 {
		return
	}
	t.exists = true
	period := unix.NsecToTimespec(samplePeriod.Nanoseconds())
	schedule := unix.ItimerSpec{Interval: period, Value: period}
	_, _, _ = unix.RawSyscall6(unix.SYS_TIMER_SETTIME, uintptr(t.id), 0, uintptr(unsafe.Pointer(&schedule)), 0, 0, 0)
}

// stop ends the signals, and returns the CPU time that the process has used since the start.
func (t *sampleTimer) stop() time.Duration {
	t.deleteTimer()
	return processCPUTime() - t.cpuAtStart
}

func (t *sampleTimer) deleteTimer() {
	if t.exists {
		_, _, _ = unix.RawSyscall(unix.SYS_TIMER_DELETE, uintptr(t.id), 0, 0) // fails only for an unknown id
		t.exists = false
	}
}

// A sigevent is the kernel's struct sigevent, which package unix lacks.
type sigevent struct {
	_      uintptr // a value for the handler
	signal int32
	notify int32
	thread int32
	_      [48]byte // the kernel reads 64 bytes in all
}

const sigevThreadID = 4

func processCPUTime() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &now) // every kernel that Go supports has this clock
	return time.Duration(now.Nano())
}
