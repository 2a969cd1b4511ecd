package burst

import (
	"runtime"

	"github.com/boardbench/boardbench/internal/sys/monotonic"
)

// A Contention is a reading of how busy the SMT sibling is: the time of a loop of independent
// additions divided by the time of a loop of dependent multiplications.
//
// A busy sibling takes up to half of the core's issue slots. That slows the additions, which are
// limited by throughput, but not the multiplications, which are limited by latency.
// The core's frequency cancels out.
type Contention float32

// readContention takes about 7 µs.
func readContention() Contention {
	const iterations = 1000
	start := monotonic.Now()
	sum := addIndependently(iterations, uint64(start))
	middle := monotonic.Now()
	product := multiplyDependently(iterations, sum)
	end := monotonic.Now()
	runtime.KeepAlive(product)
	return Contention(middle-start) / Contention(max(end-middle, 1))
}

// addIndependently does 32 operations per iteration, in chains of four.
//
//go:noinline
func addIndependently(iterations int, k uint64) uint64 {
	a, b, c, d, e, f, g, h := k+1, k+2, k+3, k+4, k+5, k+6, k+7, k+8
	for range iterations {
		a, b, c, d, e, f, g, h = a+k, b+k, c+k, d+k, e+k, f+k, g+k, h+k
		a, b, c, d, e, f, g, h = a^k, b^k, c^k, d^k, e^k, f^k, g^k, h^k
		a, b, c, d, e, f, g, h = a+k, b+k, c+k, d+k, e+k, f+k, g+k, h+k
		a, b, c, d, e, f, g, h = a^k, b^k, c^k, d^k, e^k, f^k, g^k, h^k
	}
	return a + b + c + d + e + f + g + h
}

// multiplyDependently takes 12 cycles per iteration on x86-64.
//
//go:noinline
func multiplyDependently(iterations int, x uint64) uint64 {
	for range iterations {
		x *= x
		x *= x
		x *= x
		x *= x
	}
	return x
}

// Thresholds, as multiples of the idle level. An idle core's readings agree within 1%, and a busy one's reach 2.
const (
	IdleThreshold = 1.05
	BusyThreshold = 1.2
)
