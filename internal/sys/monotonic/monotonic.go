// Package monotonic is a clock that never steps back, and is fine enough to time microseconds.
package monotonic

import (
	"runtime"
	"time"

	"github.com/loov/hrtime"
)

var start = time.Now()

// Now returns the time since some fixed moment.
//
// It takes hrtime.Now on Windows only, where package time is too coarse. Elsewhere
// hrtime.Now is the wall clock, which on macOS also ticks in whole microseconds.
func Now() time.Duration {
	if runtime.GOOS == "windows" {
		return hrtime.Now()
	}
	return time.Since(start)
}
