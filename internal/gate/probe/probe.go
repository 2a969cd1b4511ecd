// Package probe adds to package testing, through an overlay, what a test binary
// cannot otherwise be asked for: to time benchmarks by its CPU clock in step
// with another binary, to say whether that clock suits them, to list the files
// that it reads, and to profile only what it times. The user's code is compiled as it is.
package probe

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// A Mode is what the probe does in one run. Without one it does nothing.
type Mode string

// The modes.
const (
	LogFiles Mode = "files"   // log the benchmarks that start and the files that are read
	Trial    Mode = "trial"   // report the units Waiting and Elsewhere
	Paired   Mode = "paired"  // use the CPU clock, and start timing when the peer does
	Profile  Mode = "profile" // write a CPU profile of the last benchmark's timed part
)

// The files that a probed process inherits, by their place in exec.Cmd.ExtraFiles.
const (
	LogFile  = iota // for LogFiles and Profile
	PeerFile        // a socket, for Paired
)

// The kinds of entry in the log. Each is followed by a space, its subject and a NUL.
const (
	Started = "run"
	Opened  = "open"
	Statted = "stat"
)

// UnitPrefix starts the name of every unit that the probe adds to results.
const UnitPrefix = "probe-"

// The units that it adds.
const (
	Waiting   = "probe-waiting"   // the share of the time that the benchmark's thread was blocked
	Elsewhere = "probe-elsewhere" // the share of the CPU time that other threads used
	Parallel  = "probe-parallel"  // the benchmark calls RunParallel, with several goroutines
	OwnTime   = "probe-own-time"  // the benchmark reports a time of its own making
	NoTime    = "probe-no-time"   // the benchmark hides its time, which is reported all the same
)

// Untimed is the profile label of work done while the timer is stopped.
const Untimed = "untimed"

// A Request is what one run asks of the probe.
type Request struct {
	Mode     Mode
	CPU      int           // to run on, for Trial and Paired
	Patience time.Duration // with a peer that does not arrive
	Narrow   bool          // with Paired, GOMAXPROCS is 1 while the timer runs, for the collector's sake
	N        int           // with Paired, the iterations of each call but the first, which may warm up with fewer
}

// Variable returns r for the environment.
func (r Request) Variable() string {
	return fmt.Sprintf("BOARDBENCH_PROBE=%s %d %d %t %d", r.Mode, r.CPU, r.Patience, r.Narrow, r.N)
}

var (
	//go:embed early.go
	early string
	//go:embed hooks.go
	hooks string
)

// edits lead from benchmark.go to hooks.go. They keep its line numbers.
var edits = [][2]string{
	{"b.start = highPrecisionTimeNow()", "b.start = probeStart()"},
	{"b.duration += highPrecisionTimeSince(b.start)", "b.duration += probeStop(b.start)"},
	{"d += highPrecisionTimeSince(b.start)", "d += probeSince(b.start)"},
	{"func (b *B) ResetTimer() {", "func (b *B) ResetTimer() { probeReset(b)"},
	{"\truntime.GC()\n", "\tprobeCollect()\n"},
	{"b.parallelism = 1\n", "b.parallelism = 1; probeEnter(b)\n"},
	{"func (b *B) RunParallel(body func(*PB)) {", "func (b *B) RunParallel(body func(*PB)) { probeParallel = b.parallelism*runtime.GOMAXPROCS(0) > 1"},
	{"b.previousN = n\n", "b.previousN = n; probeLeave(b)\n"},
}

// Files returns the overlay for a GOROOT: the text of each file, by its path.
func Files(goroot string) (map[string]string, error) {
	if runtime.GOOS != "linux" {
		return nil, errors.New("that needs Linux")
	}
	benchmark := filepath.Join(goroot, "src", "testing", "benchmark.go")
	source, err := os.ReadFile(benchmark)
	if err != nil {
		return nil, err
	}
	text := string(source)
	for _, edit := range edits {
		if !strings.Contains(text, edit[0]) {
			return nil, ErrUnknownGo
		}
		text = strings.ReplaceAll(text, edit[0], edit[1])
	}
	const ignored = "//go:build ignore\n"
	return map[string]string{
		benchmark: text,
		filepath.Join(goroot, "src", "testing", "benchprobe.go"):    strings.TrimPrefix(hooks, ignored),
		filepath.Join(goroot, "src", "internal", "cfg", "early.go"): strings.TrimPrefix(early, ignored),
	}, nil
}

// ErrUnknownGo says that the probe does not fit a toolchain.
var ErrUnknownGo = errors.New("its package testing is not one that boardbench knows")
