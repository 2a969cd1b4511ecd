package timing

import (
	"math/rand/v2"
	"runtime"

	"golang.org/x/sys/unix"
)

// changeCPU moves the calling thread to any of the CPUs that it may use, and leaves it free to move again.
func changeCPU() {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var allowed, one unix.CPUSet
	if unix.SchedGetaffinity(0, &allowed) != nil || allowed.Count() < 2 {
		return
	}
	for cpu, skip := 0, rand.IntN(allowed.Count()); one.Count() == 0; cpu++ {
		if !allowed.IsSet(cpu) {
			continue
		}
		if skip == 0 {
			one.Set(cpu)
		}
		skip--
	}
	if unix.SchedSetaffinity(0, &one) == nil {
		_ = unix.SchedSetaffinity(0, &allowed) // it took a narrower set
	}
}
