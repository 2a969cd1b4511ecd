package impltest

import (
	"errors"
	"fmt"
	"runtime/debug"
	"time"
)

const (
	// hangLimit is how long one call of a solver may take, on top of its oraclePasses.
	hangLimit = 8 * time.Second

	// oraclePasses is how often the oracle solves a late batch before that counts as a hang.
	// The oracle runs beside the solver, so whatever slows one slows the other: a large
	// batch, a busy machine, the race detector or an emulator.
	oraclePasses = 10
)

var errHang = errors.New("the solver hangs")

// guard makes a call that solves cases, and turns a panic or a hang into an error.
// Nothing can stop a call that hangs, so its goroutine is left behind.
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

	// A ticker drops the ticks that nobody takes, so time does not count while the process is stopped.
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
