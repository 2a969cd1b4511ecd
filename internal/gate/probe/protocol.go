package probe

import (
	"fmt"
	"strconv"
	"sync/atomic"
	"time"
)

// Env is the environment variable that makes the probe read a request. Without it, the probe does nothing.
const Env = "BOARDBENCH_PROBE=1"

// The files that a probed process inherits, as indexes into exec.Cmd.ExtraFiles.
const (
	RequestFile = iota
	LogFile     // receives the log of Request.Watch, or the profile
	PageFile    // holds a Page for each side
)

// ExitNoClock is the exit code of a process which finds that its Pairing cannot work, and so would give wrong times.
const ExitNoClock = 117

// UnitPrefix starts the name of every unit that the probe adds to results.
const UnitPrefix = "probe-"

// The units that it adds.
const (
	Heap    = "probe-heap"    // the bytes in use when the benchmark ends
	Live    = "probe-live"    // with Watch, the bytes that are live when it starts
	Missed  = "probe-missed"  // with OneCPU, the ns/op that other threads worked, or that the thread was blocked
	Stalled = "probe-stalled" // Page.Stalls rose while the benchmark was timed
	NoTime  = "probe-no-time" // the benchmark suppresses ns/op, but the probe reports it anyway
)

// Untimed is the profile label of work done while the timer is stopped.
const Untimed = "untimed"

// A Length is a benchtime: N iterations or, if N is 0, a time.
type Length struct {
	N    int
	Time time.Duration
}

func (l Length) String() string {
	if l.N > 0 {
		return strconv.Itoa(l.N) + "x"
	}
	return l.Time.String()
}

// A Pairing is how the two sides' processes share the machine. Each is more like go test than the next, and noisier.
type Pairing int

// The pairings.
const (
	// Apart is one whole process after the other.
	Apart Pairing = iota
	// Turns stops one process while the other runs. Its clocks leave out the time for which it was stopped.
	Turns
	// OneCPU runs both at once. Their benchmarks' threads share a CPU, and are timed by their CPU clocks.
	OneCPU
)

// A Request is what one run asks of the probe.
type Request struct {
	Pairing Pairing
	Side    int    // which of the two Pages is its own, unless it runs Apart
	CPU     int    // with OneCPU
	Watch   *Traps // if not nil, log the traps that each benchmark hits and the files that it reads
	Profile bool   // write a CPU profile of the last row's timed part
	// Omit and Rows have exact names, which a -test.bench pattern cannot express.
	Omit []string
	Rows map[string]Length // if there are any, exactly these run, even if they are in Omit
}

// Encode encodes r for the probe, as lines of words. Package testing allows no space in a name.
func (r Request) Encode() (text []byte) {
	switch r.Pairing {
	case OneCPU:
		text = fmt.Appendf(text, "side %d\ncpu %d\n", r.Side, r.CPU)
	case Turns:
		text = fmt.Appendf(text, "side %d\nturns\n", r.Side)
	}
	if r.Watch != nil {
		text = fmt.Append(text, "watch ", r.Watch.Anchor)
		for address := range r.Watch.Functions {
			text = fmt.Append(text, " ", address)
		}
		text = fmt.Appendln(text)
	}
	if r.Profile {
		text = fmt.Appendln(text, "profile")
	}
	for _, name := range r.Omit {
		text = fmt.Appendln(text, "omit", name)
	}
	for name, length := range r.Rows {
		text = fmt.Appendln(text, "row", name, length.N, int64(length.Time))
	}
	return text
}

// A Page is the memory that a process shares with its parent and its peer.
type Page struct {
	stopped atomic.Uint64 // seconds in the upper half, nanoseconds in the lower
	// Position rises as the process gets on, in the same steps on both sides.
	Position atomic.Uint64
	// Stalls counts how often the parent has given up waiting for the process to run.
	Stalls atomic.Uint64
	// Ready is not 0 once the virtual clock is in place. Until then the process must not be stopped.
	Ready atomic.Uint64
}

// SetStopped sets the time that the virtual clock leaves out. The process must not be running.
func (p *Page) SetStopped(total time.Duration) {
	p.stopped.Store(uint64(total/time.Second)<<32 | uint64(total%time.Second))
}
