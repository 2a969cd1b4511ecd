// Package burst times one row for a few milliseconds at once, in this process or as a worker of another.
//
// It must import nothing that package worker cannot afford.
package burst

import (
	"math/rand/v2"
	"time"

	"github.com/boardbench/boardbench/internal/sys/monotonic"
)

// A Request asks for a burst: an untimed warm-up, and then timed slices.
type Request struct {
	FirstPart int
	Length    time.Duration // the least to time, if that is more than the schedule has
	Renews    bool          // it starts with a new solver
	IdleLevel Contention
	Wait      time.Duration // the most to wait for an idle core
}

// A Result is the slices of a burst, in order.
type Result struct {
	Slices   []Slice
	WaitLeft time.Duration
	CutShort bool // it ended without the collections that its schedule asks for
}

// A Slice is one timed run of a part, with the contention readings around it.
type Slice struct {
	Cost          Cost
	Part          int // index in Plan.Parts
	Before, After Contention
}

// A Timer runs the bursts of one row in this process.
type Timer struct {
	Preparation
	Read   func() Contention // around each slice
	Waiter Waiter
	solver Solver
}

// NewTimer returns a timer of s on the real core.
func NewTimer(s Solver, p Preparation) *Timer {
	w := Waiter{Read: readContention, ChangeCPU: changeCPU, Now: monotonic.Now}
	return &Timer{Preparation: p, Read: readContention, Waiter: w, solver: s}
}

// Run runs a burst.
func (t *Timer) Run(b Request) (result Result, err error) {
	if b.Renews {
		t.solver.Renew()
	}
	result.WaitLeft = t.Waiter.wait(b.IdleLevel, b.Wait)
	if err := t.warmUp(); err != nil {
		return result, err
	}

	length := max(b.Length, t.Schedule.Burst)
	var spent time.Duration
	var collections uint64
	for before := t.Read(); ; {
		part := (b.FirstPart + len(result.Slices)) % len(t.Plan.Parts)
		c, err := t.solver.Solve(t.Plan.Parts[part].Span)
		if err != nil {
			return result, err
		}
		after := t.Read()
		result.Slices = append(result.Slices, Slice{c, part, before, after})
		before = after
		spent += c.Time
		collections += c.Collector.Collections

		cycles := uint64(t.Schedule.Cycles)
		endsCycle := cycles == 0 || collections >= cycles && c.Collector.Collections > 0
		if spent >= length && endsCycle || spent >= length+t.Schedule.MaxWait {
			result.CutShort = collections < cycles
			return result, nil
		}
	}
}

// warmUp does the untimed work at the start of a burst.
func (t *Timer) warmUp() error {
	for end := monotonic.Now() + rand.N(t.Schedule.MaxDelay+1); monotonic.Now() < end; {
		t.Read()
	}
	if _, err := t.solver.Solve(t.Plan.WarmUp); err != nil || !t.Schedule.AwaitsCollection {
		return err
	}
	var waited time.Duration
	for i := 0; waited < t.Schedule.MaxWait; i++ {
		c, err := t.solver.Solve(t.Plan.Parts[i%len(t.Plan.Parts)].Span)
		if err != nil || c.Collector.Collections > 0 {
			return err
		}
		waited += max(c.Time, time.Microsecond)
	}
	return nil
}
