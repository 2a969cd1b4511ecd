package heap

import (
	"runtime"
)

// A Footprint is the heap memory of a solver, in bytes.
type Footprint struct {
	Held uint64 // between calls
	Peak uint64 // in a pass, garbage included
}

// Minus returns f without a part of it.
func (f Footprint) Minus(part Footprint) Footprint {
	return Footprint{f.Held - min(part.Held, f.Held), f.Peak - min(part.Peak, f.Peak)}
}

// FootprintOf measures a new solver, which newPass creates and keeps in the function that it returns.
//
// Held is what the collector frees when the solver is dropped, so it leaves out the tables
// that solvers share. If a collection falls in the pass, Peak is the size at which the
// collector aims to end one; otherwise it is exact.
func FootprintOf(newPass func() (pass func())) Footprint {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // or the runtime would start threads, which allocates
	pacer := NewPacer()
	defer pacer.Restore()
	runtime.GC() // a sync.Pool takes two collections to empty
	pacer.Pace()
	goal := readBytes("/gc/heap/goal:bytes")

	start := readStats()
	pass := newPass()
	pass()
	end := readStats()
	runtime.GC()
	with := readStats()
	runtime.KeepAlive(pass)
	runtime.GC()
	without := readStats()

	top := end.HeapAlloc
	if end.NumGC > start.NumGC {
		top = goal
	}
	held := with.HeapAlloc - min(without.HeapAlloc, with.HeapAlloc)
	return Footprint{Held: held, Peak: max(top-min(start.HeapAlloc, top), held)}
}

func readStats() (stats runtime.MemStats) {
	runtime.ReadMemStats(&stats)
	return stats
}
