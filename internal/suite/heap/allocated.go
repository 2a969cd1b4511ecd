// Package heap measures the memory that code allocates and retains, and monitors the garbage collector.
package heap

// Allocated is a count of allocations.
type Allocated struct{ Objects, Bytes uint64 }

// AllocatedSoFar returns what the whole process has allocated. It stops the
// world, because only then are the runtime's counts exact.
func AllocatedSoFar() Allocated {
	stats := readStats()
	return Allocated{stats.Mallocs, stats.TotalAlloc}
}

// Minus returns what was allocated since an earlier count.
func (a Allocated) Minus(earlier Allocated) Allocated {
	return Allocated{a.Objects - earlier.Objects, a.Bytes - earlier.Bytes}
}

// AllocatedBy returns what one call of work allocates.
func AllocatedBy(work func()) Allocated {
	allocated := allocatedDuring(work)
	if allocated.IsRuntimeOnly(work) {
		return Allocated{}
	}
	return allocated
}

// IsRuntimeOnly reports whether the allocations in a, counted while work ran, were all made by the runtime.
//
// The runtime occasionally allocates a few objects, to start a thread or a timer. To tell
// these from work's allocations it runs work again, because only work's would recur.
func (a Allocated) IsRuntimeOnly(work func()) bool {
	const (
		maxRuntimeObjects = 32
		tries             = 3
	)
	if a.Objects == 0 || a.Objects > maxRuntimeObjects {
		return false
	}
	for range tries {
		if allocatedDuring(work).Objects == 0 {
			return true
		}
	}
	return false
}

func allocatedDuring(work func()) Allocated {
	before := AllocatedSoFar()
	work()
	return AllocatedSoFar().Minus(before)
}
