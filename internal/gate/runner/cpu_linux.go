package runner

import (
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

// CanPin says why the probe could not pin a process, as in some sandboxes.
func CanPin() error {
	var set unix.CPUSet
	if err := unix.SchedGetaffinity(0, &set); err != nil {
		return os.NewSyscallError("sched_getaffinity", err)
	}
	if err := unix.SchedSetaffinity(0, &set); err != nil {
		return os.NewSyscallError("sched_setaffinity", err)
	}
	_, err := os.ReadDir("/proc/self/task")
	return err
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
