// Package monotonic provides a clock that never goes backwards, and is precise enough to time microseconds.
package monotonic

import (
	"runtime"
	"time"

	"github.com/loov/hrtime"
)

var start = time.Now()

// Now returns the time since some fixed moment.
//
// It uses hrtime.Now on Windows only, where package time is too coarse. Elsewhere
// hrtime.Now is the wall clock, which on macOS also ticks in whole microseconds.
func Now() time.Duration {
	if runtime.GOOS == "windows" {
		return hrtime.Now()
	}
	return time.Since(start)
}
