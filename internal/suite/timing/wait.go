package timing

import "time"

// A waiter delays a burst while the core is busy, and tries other CPUs in the meantime.
type waiter struct {
	read      func() contention
	changeCPU func()
	now       func() time.Duration

	level     contention    // the current estimate of an idle core's reading
	remaining time.Duration // of the run's budget for waiting
}

// wait returns when the core is idle. Once the budget is used up, it tries at most one other CPU.
func (w *waiter) wait() {
	for !w.isIdle() {
		began := w.now()
		if !w.becomesIdle() {
			w.changeCPU()
		}
		w.remaining -= max(w.now()-began, time.Microsecond)
		if w.remaining <= 0 {
			return
		}
	}
}

// becomesIdle polls the core for a short while, because moving to another CPU would lose the cache contents.
func (w *waiter) becomesIdle() bool {
	const tries = 20
	for range tries {
		if w.isIdle() {
			return true
		}
	}
	return false
}

// isIdle takes several readings, because even a busy SMT sibling pauses briefly at times.
func (w *waiter) isIdle() bool {
	const readings = 8
	for range readings {
		if w.read() > idleThreshold*w.level {
			return false
		}
	}
	return true
}
