//go:build ignore

// This file has the virtual clock. See start.go for why it is in package cfg.

package cfg

import (
	"runtime"
	"sync/atomic"
	"syscall"
	"time"
	_ "unsafe" // for go:linkname
)

// clockGettime is the C function through which the runtime reads every clock, or 0 if it makes the system call.
//
//go:linkname clockGettime runtime.vdsoClockgettimeSym
var clockGettime uintptr

var (
	realClockGettime    uintptr
	virtualClockGettime uintptr // defined in assembly, and 0 on other architectures
)

// installClock subtracts Page.Stopped from every clock of the runtime, or exits if it cannot.
func installClock() {
	if virtualClockGettime == 0 {
		syscall.Exit(exitNoClock)
	}
	realClockGettime = clockGettime
	atomic.StoreUintptr(&clockGettime, virtualClockGettime)
	if !clockWorks() {
		syscall.Exit(exitNoClock)
	}
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0)) // or the runtime might adapt it to the affinity at the start of a turn
	Page.Ready.Store(1)
}

// clockWorks reports whether each way of reading the time runs back when the process is said to have been stopped.
func clockWorks() bool {
	const tenSeconds = 10 << 32
	before := time.Now()
	Page.Stopped.Store(tenSeconds)
	after, elapsed := time.Now(), time.Since(before)
	Page.Stopped.Store(0)
	return elapsed < 0 && after.Before(before) && after.Unix() < before.Unix()
}
