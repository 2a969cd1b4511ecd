package runner

import (
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"
)

// A watchdog ends a process that has given no result for too long by its own clock.
type watchdog struct {
	timeout  time.Duration
	now      func() time.Time
	deadline atomic.Pointer[time.Time]
	fired    atomic.Bool
}

func (w *watchdog) reset() { w.deadline.Store(new(w.now().Add(w.timeout))) }

// watch returns when done is closed, or after the timeout. Then it first makes p print its goroutines.
func (w *watchdog) watch(p *os.Process, done <-chan struct{}) {
	const timeToPrint = 2 * time.Second
	for left := w.timeout; left > 0; left = w.deadline.Load().Sub(w.now()) {
		select {
		case <-done:
			return
		case <-time.After(max(left, time.Millisecond)):
		}
	}
	w.fired.Store(true)
	if p.Signal(syscall.SIGQUIT) == nil { // Windows has no such signal
		select {
		case <-done:
		case <-time.After(timeToPrint):
		}
	}
}

// userGoroutines shortens the runtime's dump of all goroutines to the calls in files under root, and their callees.
func userGoroutines(dump, root string) string {
	var kept []string
	for goroutine := range strings.SplitSeq(dump, "\n\n") {
		// A heading is followed by two lines for each call: the function and its position.
		lines := strings.Split(strings.TrimSpace(goroutine), "\n")
		id, state, isGoroutine := strings.Cut(lines[0], " [")
		var calls []string
		callee := ""
		for call := range slices.Chunk(lines[1:], 2) {
			function := call[0][:max(strings.LastIndex(call[0], "("), 0)]
			position, _, _ := strings.Cut(strings.TrimSpace(call[len(call)-1]), " +0x")
			if strings.HasPrefix(position, root) && function != "" {
				calls = append(calls, "  "+function+" "+position+callee)
				callee = ""
			} else if calls == nil {
				callee = ", in " + function
			}
		}
		if id, _, _ = strings.Cut(id, " gp="); isGoroutine && calls != nil {
			kept = append(append(kept, id+" ["+state), calls...)
		}
	}
	return strings.Join(kept, "\n")
}
