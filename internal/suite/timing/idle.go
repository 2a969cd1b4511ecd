package timing

import (
	"math"
	"runtime"
	"slices"

	"github.com/boardbench/boardbench/internal/suite/burst"
)

// idleLevel estimates the reading of an idle core as the lowest reading that is not an outlier. It sorts readings.
func idleLevel(readings []burst.Contention) burst.Contention {
	const minOutliers, outlierShare = 5, 0.02
	level := burst.Contention(math.MaxFloat32 / 2) // with no readings yet, any reading counts as idle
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
