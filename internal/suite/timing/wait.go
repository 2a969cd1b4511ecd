package timing

import "time"

// A waiter holds a turn back while the core is busy, and looks for an idle one meanwhile.
type waiter struct {
	read      func() contention
	changeCPU func()
	now       func() time.Duration

	level contention    // of an idle core, as far as it is known
	left  time.Duration // of the time that the run may spend in waiting
}

// wait returns when the core is idle. Once the time for waiting is used up, it tries only one other CPU.
func (w *waiter) wait() {
	for !w.isIdle() {
		began := w.now()
		if !w.becomesIdle() {
			w.changeCPU()
		}
		w.left -= max(w.now()-began, time.Microsecond)
		if w.left <= 0 {
			return
		}
	}
}

// becomesIdle waits out a short interruption, as a move would cost the caches.
func (w *waiter) becomesIdle() bool {
	const tries = 20
	for range tries {
		if w.isIdle() {
			return true
		}
	}
	return false
}

// isIdle takes several readings, as a busy neighbour also pauses for a moment now and then.
func (w *waiter) isIdle() bool {
	const readings = 8
	for range readings {
		if w.read() > idleUpTo*w.level {
			return false
		}
	}
	return true
}
