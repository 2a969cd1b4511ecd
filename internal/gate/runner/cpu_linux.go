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

// CheckCPUClock says why two processes could not share a CPU and be timed by its clock, as in some sandboxes.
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
	return checkStep(func() time.Duration {
		var now unix.Timespec
		_ = unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &now) // a clock that fails stands still
		return time.Duration(now.Nano())
	})
}

// checkStep measures how finely a clock counts. What clock_getres says of that is not to be trusted.
func checkStep(now func() time.Duration) error {
	const steps, largestStep, longestWait = 3, 20 * time.Microsecond, 200 * time.Millisecond
	least, began := longestWait, time.Now()
	for seen, last := 0, now(); (seen < steps || least > largestStep && seen < 100*steps) && time.Since(began) < longestWait; {
		if next := now(); next > last {
			least, last = min(least, next-last), next
			seen++
		}
	}
	if least > largestStep {
		return fmt.Errorf("the CPU clock steps by %v", least)
	}
	return nil
}

// meetingPoint returns the two ends of a socket, over which the sides keep in step.
func meetingPoint() ([2]*os.File, error) {
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return [2]*os.File{}, os.NewSyscallError("socketpair", err)
	}
	return [2]*os.File{os.NewFile(uintptr(ends[0]), "old"), os.NewFile(uintptr(ends[1]), "new")}, nil
}

// interrupt wakes a thread on cpu again and again, until stop is called. Left
// alone, the kernel would switch between the sides only at its tick, 4 ms on
// many machines, and a short sample would share little of its noise.
func interrupt(cpu int) (stop func()) {
	var stopped atomic.Bool
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		var usual, one unix.CPUSet
		one.Set(cpu)
		if unix.SchedGetaffinity(0, &usual) != nil || unix.SchedSetaffinity(0, &one) != nil {
			return
		}
		for pause := unix.NsecToTimespec(int64(400 * time.Microsecond)); !stopped.Load(); {
			_ = unix.Nanosleep(&pause, nil) // a signal only cuts it short
		}
		_ = unix.SchedSetaffinity(0, &usual) // it took a narrower set
	}()
	return func() { stopped.Store(true) }
}
