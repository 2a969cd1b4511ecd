package burst

import (
	"math/rand/v2"
	"runtime"

	"golang.org/x/sys/unix"
)

// changeCPU moves the calling thread to a random CPU in its affinity mask, and then restores the mask.
func changeCPU() {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var allowed unix.CPUSet
	if unix.SchedGetaffinity(0, &allowed) != nil || allowed.Count() < 2 {
		return
	}
	var target unix.CPUSet
	skip := rand.IntN(allowed.Count())
	for cpu := 0; target.Count() == 0; cpu++ {
		if !allowed.IsSet(cpu) {
			continue
		}
		if skip == 0 {
			target.Set(cpu)
		}
		skip--
	}
	if unix.SchedSetaffinity(0, &target) == nil {
		_ = unix.SchedSetaffinity(0, &allowed) // the kernel has just accepted a subset of this mask
	}
}
