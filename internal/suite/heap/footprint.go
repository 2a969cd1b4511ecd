package heap

import (
	"runtime"
)

// A Footprint is the heap memory of a solver, in bytes.
type Footprint struct {
	Held uint64 // retained between calls
	Peak uint64 // the maximum during a pass, including objects not yet collected
}

// Minus returns f less part. No field goes below zero.
func (f Footprint) Minus(part Footprint) Footprint {
	return Footprint{Held: subOrZero(f.Held, part.Held), Peak: subOrZero(f.Peak, part.Peak)}
}

// FootprintOf measures a new solver. newPass must create the solver, and return a function that
// runs one pass and holds the only reference to it.
//
// Held is what the collector frees when the solver is dropped, so it excludes lookup tables that
// solvers share. Peak is exact unless a collection occurs during the pass; then it is the heap goal.
func FootprintOf(newPass func() (pass func())) Footprint {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // keeps the runtime from starting threads, which allocates
	runtime.GC()
	runtime.GC() // a sync.Pool takes two collections to empty
	goal := readUint("/gc/heap/goal:bytes")

	start := readStats()
	pass := newPass()
	pass()
	end := readStats()
	runtime.GC()
	withSolver := readStats()
	runtime.KeepAlive(pass)
	runtime.GC()
	withoutSolver := readStats()

	peakHeap := end.HeapAlloc
	if end.NumGC > start.NumGC {
		peakHeap = goal
	}
	held := subOrZero(withSolver.HeapAlloc, withoutSolver.HeapAlloc)
	peak := subOrZero(peakHeap, start.HeapAlloc)
	return Footprint{Held: held, Peak: max(peak, held)}
}

// subOrZero returns a-b, or 0 if b is larger.
func subOrZero(a, b uint64) uint64 { return a - min(a, b) }

func readStats() (stats runtime.MemStats) {
	runtime.ReadMemStats(&stats)
	return stats
}
