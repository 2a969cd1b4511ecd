package impltest

import (
	"errors"
	"fmt"
	"runtime/debug"
	"time"
)

const (
	// hangLimit is how long one call of a solver may take, in addition to the time of oraclePasses.
	hangLimit = 8 * time.Second

	// oraclePasses is how many times the oracle solves an overdue batch before the call counts as hung.
	// The oracle runs concurrently with the solver, so the timeout scales with whatever slows
	// both: a large batch, a busy machine, the race detector or an emulator.
	oraclePasses = 10
)

var errHang = errors.New("the solver hangs")

// guard runs call, which solves cases, and turns a panic or a hang into an error.
// Nothing can stop a call that hangs, so its goroutine is leaked.
func (s subject[C]) guard(limit time.Duration, cases []C, call func()) error {
	done := make(chan error, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- fmt.Errorf("the solver panicked: %v\n%s", cause, debug.Stack())
			}
			close(done)
		}()
		call()
	}()

	// A ticker drops missed ticks, so time does not count while the process is stopped.
	const ticks = 100
	ticker := time.NewTicker(limit / ticks)
	defer ticker.Stop()
	for range ticks {
		select {
		case err := <-done:
			return err
		case <-ticker.C:
		}
	}

	for i := range oraclePasses * len(cases) {
		if c := cases[i%len(cases)]; c.Validate() == nil {
			s.oracle(c)
		}
		select {
		case err := <-done:
			return err
		default:
		}
	}
	return errHang
}
