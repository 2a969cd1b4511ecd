package probe

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// A Mode is what the probe does in one run. Without one it does nothing.
type Mode string

// The modes.
const (
	// Watch logs the traps that each benchmark hits and the files that it reads.
	// It reports the units [Queued] and [Busy].
	Watch Mode = "watch"
	// Trial reports the units [Waiting] and [OtherThreads], which show whether the CPU clock suits a benchmark.
	Trial Mode = "trial"
	// Paired times by the CPU clock, and starts timing when the peer process does.
	Paired Mode = "paired"
	// Sliced is Paired for processes that alternate in time slices. It times by the
	// wall clock, minus the time that the process spent stopped.
	Sliced Mode = "sliced"
	// Profile writes a CPU profile of the last benchmark's timed part.
	Profile Mode = "profile"
)

// The files that a probed process inherits, as indexes into exec.Cmd.ExtraFiles.
const (
	LogFile  = iota // for Watch and Profile; with Sliced it holds the nanoseconds stopped so far, as an int64
	PeerFile        // a socket for Paired and Sliced, and the Traps for Watch
)

// UnitPrefix starts the name of every unit that the probe adds to results.
const UnitPrefix = "probe-"

// The units that it adds.
const (
	Waiting      = "probe-waiting"   // the share of the time that the benchmark's thread was blocked
	OtherThreads = "probe-elsewhere" // the share of the CPU time that other threads used
	Queued       = "probe-queued"    // the share of the time spent waiting for a CPU
	Busy         = "probe-busy"      // how many threads were running or runnable, on average
	Parallel     = "probe-parallel"  // the benchmark calls RunParallel, with a GOMAXPROCS above 1
	OwnTime      = "probe-own-time"  // the benchmark overrides ns/op with ReportMetric
	NoTime       = "probe-no-time"   // the benchmark suppresses ns/op, but the probe reports it anyway
)

// Untimed is the profile label of work done while the timer is stopped.
const Untimed = "untimed"

// A Request is what one run asks of the probe.
type Request struct {
	Mode        Mode
	Traps       Traps         // with Watch
	PeerTimeout time.Duration // with Paired and Sliced
	OneProc     bool          // with Paired: time with GOMAXPROCS=1, so that the collector does not spin
	// N is, with Paired and Sliced, the number of iterations in each repetition
	// after the first. The first may use fewer, as a warm-up.
	N int
}

// Env encodes r as an environment variable. Trial and Paired pin the process to cpu.
func (r Request) Env(cpu int) string {
	return fmt.Sprintf("BOARDBENCH_PROBE=%s %d %d %t %d", r.Mode, cpu, r.PeerTimeout, r.OneProc, r.N)
}

// OmitEnv returns the environment variable that skips the benchmarks with
// exactly these names, which a -test.bench pattern cannot express.
func OmitEnv(names []string) string { return "BOARDBENCH_OMIT=" + strings.Join(names, " ") }

// AnchorSymbol is the symbol from whose address the probe learns where a binary was loaded.
const AnchorSymbol = "runtime.testSigtrap"

// Traps are the functions of one binary whose calls are to be logged.
type Traps struct {
	Binary    string
	Anchor    uint64            // the address of AnchorSymbol
	Functions map[uint64]string // by address
}

// Encode encodes t for the probe: the anchor, then each function's address, in decimal.
func (t Traps) Encode() []byte {
	table := fmt.Append(nil, t.Anchor)
	for address := range t.Functions {
		table = fmt.Append(table, " ", address)
	}
	return table
}

// An Activity is what happened while one benchmark ran, excluding its sub-benchmarks.
type Activity struct {
	Benchmark string // or "" outside all benchmarks
	Trap      string // the first function with a trap that was called
	Files     []Access
	Wrote     bool // it wrote a file that other runs can see; set by the runner, not from the log
}

// An Access is a path that a run passed to open or stat, whether or not it exists.
type Access struct {
	Path   string
	Opened bool
}

// ReadLog returns the activities of a watched run in order, and whether its traps could be set.
func ReadLog(log string, traps Traps) (activities []Activity, ready bool) {
	activities = []Activity{{}}
	for entry := range strings.SplitSeq(log, "\x00") {
		last := &activities[len(activities)-1]
		switch kind, subject, _ := strings.Cut(entry, " "); {
		case kind == "ready":
			ready = true
		case kind == "run" && subject == "Main":
			activities = append(activities, Activity{})
		case kind == "run":
			activities = append(activities, Activity{Benchmark: subject})
		case kind == "trap" && last.Trap == "":
			address, _ := strconv.ParseUint(subject, 10, 64)
			last.Trap = traps.Functions[address]
		case kind == "open" || kind == "stat":
			last.Files = append(last.Files, Access{Path: subject, Opened: kind == "open"})
		}
	}
	return activities, ready
}
