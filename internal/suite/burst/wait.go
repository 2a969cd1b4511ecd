package burst

import "time"

// A Waiter delays a burst while the core is busy, and tries other CPUs in the meantime.
type Waiter struct {
	Read      func() Contention
	ChangeCPU func()
	Now       func() time.Duration
}

// wait returns what is left of budget when the core reads as idle at level.
// Once the budget is used up, it tries at most one other CPU.
func (w Waiter) wait(level Contention, budget time.Duration) time.Duration {
	for !w.isIdle(level) {
		began := w.Now()
		if !w.becomesIdle(level) {
			w.ChangeCPU()
		}
		if budget -= max(w.Now()-began, time.Microsecond); budget <= 0 {
			break
		}
	}
	return budget
}

// becomesIdle polls the core for a short while, because moving to another CPU would lose the cache contents.
func (w Waiter) becomesIdle(level Contention) bool {
	const tries = 20
	for range tries {
		if w.isIdle(level) {
			return true
		}
	}
	return false
}

// isIdle takes several readings, because even a busy SMT sibling pauses briefly at times.
func (w Waiter) isIdle(level Contention) bool {
	const readings = 8
	for range readings {
		if w.Read() > IdleThreshold*level {
			return false
		}
	}
	return true
}
