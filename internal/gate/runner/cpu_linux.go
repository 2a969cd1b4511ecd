package runner

import (
	"fmt"
	"os"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

func allowedCPUs() (cpus []int) {
	var set unix.CPUSet
	if unix.SchedGetaffinity(0, &set) != nil {
		return []int{0}
	}
	for cpu := 0; len(cpus) < set.Count(); cpu++ {
		if set.IsSet(cpu) {
			cpus = append(cpus, cpu)
		}
	}
	return cpus
}

// CheckCPUClock returns an error if two processes cannot be pinned to one CPU and
// timed by their CPU clocks, as in some sandboxes.
func CheckCPUClock() error {
	var set unix.CPUSet
	if err := unix.SchedGetaffinity(0, &set); err != nil {
		return os.NewSyscallError("sched_getaffinity", err)
	}
	if err := unix.SchedSetaffinity(0, &set); err != nil {
		return os.NewSyscallError("sched_setaffinity", err)
	}
	if _, err := os.ReadDir("/proc/self/task"); err != nil {
		return err
	}
	return checkResolution(func() time.Duration {
		var now unix.Timespec
		_ = unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &now) // on failure, the clock appears not to advance
		return time.Duration(now.Nano())
	})
}

// checkResolution returns an error if a clock advances in steps that are too large.
// It measures the steps, because clock_getres is unreliable.
func checkResolution(now func() time.Duration) error {
	const (
		minSteps    = 3
		maxSteps    = 300
		maxStepSize = 20 * time.Microsecond
		maxWait     = 200 * time.Millisecond
	)
	smallest := maxWait
	began := time.Now()
	last := now()
	for steps := 0; steps < maxSteps && time.Since(began) < maxWait; {
		if steps >= minSteps && smallest <= maxStepSize {
			break
		}
		if next := now(); next > last {
			smallest = min(smallest, next-last)
			last = next
			steps++
		}
	}
	if smallest > maxStepSize {
		return fmt.Errorf("the CPU clock steps by %v", smallest)
	}
	return nil
}

// socketPair returns the two ends of the socket over which the sides synchronise.
func socketPair() ([2]*os.File, error) {
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return [2]*os.File{}, os.NewSyscallError("socketpair", err)
	}
	return [2]*os.File{os.NewFile(uintptr(ends[0]), "old"), os.NewFile(uintptr(ends[1]), "new")}, nil
}

// startPreempting repeatedly wakes a thread on cpu, until stop is called. Otherwise
// the kernel would switch between the sides only at its tick, 4 ms on many
// machines, and the two sides of a short sample would see different noise.
func startPreempting(cpu int) (stop func()) {
	var stopped atomic.Bool
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		var original, pinned unix.CPUSet
		pinned.Set(cpu)
		if err := unix.SchedGetaffinity(0, &original); err != nil {
			return
		}
		if err := unix.SchedSetaffinity(0, &pinned); err != nil {
			return
		}
		pause := unix.NsecToTimespec(int64(400 * time.Microsecond))
		for !stopped.Load() {
			_ = unix.Nanosleep(&pause, nil) // a signal only shortens the sleep
		}
		_ = unix.SchedSetaffinity(0, &original) // the same call succeeded above, with a subset
	}()
	return func() { stopped.Store(true) }
}
