package profile

// A Kind is a category of CPU time.
type Kind int

// The kinds, in the order in which tables show them.
const (
	Assembly   Kind = iota // the solver's kernels
	Go                     // the rest of the solver, with the standard library that it calls
	Allocation             // in the runtime
	GC                     // in the background, or as part of an allocation
	Other                  // the scheduler, mostly
	numKinds
)

func (k Kind) String() string {
	return [numKinds]string{"assembly", "Go", "allocation", "GC", "other"}[k]
}

// Name prefixes of the runtime functions that identify a kind.
var (
	gcFunctions = []string{
		"runtime.gc", "runtime._GC", "runtime.bgsweep", "runtime.bgscavenge", "runtime.(*sweepLocked)",
		"runtime.wbBufFlush", "gcWriteBarrier",
	}
	allocationFunctions = []string{"runtime.mallocgc", "runtime.newobject", "runtime.makeslice", "runtime.growslice"}
)

// kind classifies a stack. It tests for GC first, because an allocation may have to assist the collector.
func (s stack) kind() Kind {
	switch {
	case s.calls(gcFunctions...):
		return GC
	case s.calls(allocationFunctions...):
		return Allocation
	case s.innermost(frame.inModule).isKernel():
		return Assembly
	case s.calls(passFunction):
		return Go
	}
	return Other
}
