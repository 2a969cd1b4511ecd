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
	Watch   Mode = "watch"   // log the traps that each benchmark hits and the files that it reads; report Queued and Busy
	Trial   Mode = "trial"   // report the units Waiting and Elsewhere
	Paired  Mode = "paired"  // use the CPU clock, and start timing when the peer does
	Sliced  Mode = "sliced"  // use the wall clock less the time for which the process was stopped, and start timing when the peer does
	Profile Mode = "profile" // write a CPU profile of the last benchmark's timed part
)

// The files that a probed process inherits, by their place in exec.Cmd.ExtraFiles.
const (
	LogFile  = iota // for Watch and Profile; with Sliced it holds the nanoseconds stopped so far, as an int64
	PeerFile        // a socket for Paired and Sliced, and the Traps for Watch
)

// UnitPrefix starts the name of every unit that the probe adds to results.
const UnitPrefix = "probe-"

// The units that it adds.
const (
	Waiting   = "probe-waiting"   // the share of the time that the benchmark's thread was blocked
	Elsewhere = "probe-elsewhere" // the share of the CPU time that other threads used
	Queued    = "probe-queued"    // the share of the time that was lost in wait for a CPU
	Busy      = "probe-busy"      // how many threads were running or ready to, on average
	Parallel  = "probe-parallel"  // the benchmark calls RunParallel, with a GOMAXPROCS above 1
	OwnTime   = "probe-own-time"  // the benchmark reports a time of its own making
	NoTime    = "probe-no-time"   // the benchmark hides its time, which is reported all the same
)

// Untimed is the profile label of work done while the timer is stopped.
const Untimed = "untimed"

// A Request is what one run asks of the probe.
type Request struct {
	Mode        Mode
	Traps       Traps         // with Watch
	PeerTimeout time.Duration // with Paired and Sliced
	OneProc     bool          // with Paired, GOMAXPROCS is 1 while the timer runs, for the collector's sake
	N           int           // with Paired and Sliced, the iterations of each call but the first, which may warm up with fewer
}

// Variable returns r for the environment. Trial and Paired pin the process to cpu.
func (r Request) Variable(cpu int) string {
	return fmt.Sprintf("BOARDBENCH_PROBE=%s %d %d %t %d", r.Mode, cpu, r.PeerTimeout, r.OneProc, r.N)
}

// Omitting returns the variable that keeps the benchmarks with exactly these names from running, which no pattern can.
func Omitting(names []string) string { return "BOARDBENCH_OMIT=" + strings.Join(names, " ") }

// AnchorSymbol is the symbol from whose address the probe learns where a binary was loaded.
const AnchorSymbol = "runtime.testSigtrap"

// Traps are the functions of one binary whose calls are to be logged.
type Traps struct {
	Binary    string
	Anchor    uint64
	Functions map[uint64]string // by address
}

// Table returns t as the probe reads it.
func (t Traps) Table() []byte {
	table := fmt.Append(nil, t.Anchor)
	for address := range t.Functions {
		table = fmt.Append(table, " ", address)
	}
	return table
}

// An Activity is what happened while a benchmark's own code ran, and not that of its sub-benchmarks.
type Activity struct {
	Benchmark string // or "" outside all benchmarks
	Trap      string // the first function with a trap that was called
	Files     []Access
	Wrote     bool // to a file that other runs can see; the log does not say
}

// An Access is a path that a run opened or asked about, whether or not it exists.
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
			last.Files = append(last.Files, Access{subject, kind == "open"})
		}
	}
	return activities, ready
}
