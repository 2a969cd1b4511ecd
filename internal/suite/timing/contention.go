package timing

import (
	"math"
	"runtime"
	"slices"

	"github.com/boardbench/boardbench/internal/sys/monotonic"
)

// A contention is the time of independent additions over that of dependent multiplications.
//
// A busy hardware thread on the same core takes up to half of the instruction slots. That
// slows the additions, which could fill them all, and not the multiplications, which wait
// for each other. The core's frequency cancels out.
type contention float32

// readContention takes about 7 µs.
func readContention() contention {
	const iterations = 1000
	start := monotonic.Now()
	sum := addIndependently(iterations, uint64(start))
	middle := monotonic.Now()
	product := multiplyDependently(iterations, sum)
	end := monotonic.Now()
	runtime.KeepAlive(product)
	return contention(middle-start) / contention(max(end-middle, 1))
}

// addIndependently does 32 operations an iteration, in chains of four.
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

// multiplyDependently takes 12 cycles an iteration on x86-64.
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

// Multiples of the idle level. An idle core's readings agree within 1%, and a busy one's reach 2.
const (
	idleUpTo = 1.05
	busyFrom = 1.2
)

// idleLevel returns the reading of an idle core: one of the lowest, but not a freak.
func idleLevel(readings []contention) contention {
	const leastFreaks, freakShare = 5, 0.02
	level := contention(math.MaxFloat32 / 2)
	if len(readings) > 0 {
		slices.Sort(readings)
		freaks := max(leastFreaks, int(freakShare*float64(len(readings))))
		level = readings[min(freaks, len(readings)/2)]
	}
	if runtime.GOARCH == "amd64" {
		// That is 2.5 operations a cycle, which any idle core with two threads exceeds.
		// It shows up a neighbour that was busy for the whole run.
		return min(level, 1.07)
	}
	return level
}
