package timing

import (
	"math"
	"runtime"
	"slices"

	"github.com/boardbench/boardbench/internal/sys/monotonic"
)

// A contention is a reading of how busy the SMT sibling is: the time of a loop of independent
// additions divided by the time of a loop of dependent multiplications.
//
// A busy sibling takes up to half of the core's issue slots. That slows the additions, which are
// limited by throughput, but not the multiplications, which are limited by latency.
// The core's frequency cancels out.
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
	idleThreshold = 1.05
	busyThreshold = 1.2
)

// idleLevel estimates the reading of an idle core as the lowest reading that is not an outlier. It sorts readings.
func idleLevel(readings []contention) contention {
	const minOutliers, outlierShare = 5, 0.02
	level := contention(math.MaxFloat32 / 2) // with no readings yet, any reading counts as idle
	if len(readings) > 0 {
		slices.Sort(readings)
		outliers := max(minOutliers, int(outlierShare*float64(len(readings))))
		level = readings[min(outliers, len(readings)/2)]
	}
	if runtime.GOARCH == "amd64" {
		// This reading means 2.5 operations per cycle, which every idle SMT core exceeds.
		// The cap detects a sibling that was busy for the whole run.
		const maxIdleLevel = 1.07
		return min(level, maxIdleLevel)
	}
	return level
}
