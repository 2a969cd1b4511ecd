package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// The system calls in this file ignore errors, as any of them fails if the process has just exited.

// A turn is a share of a sample's length, within limits. Each costs some 100 µs and cold caches, which
// distorts a benchmark's own percentiles. But the longer it is, the less the two sides see the same noise.
const (
	turnsPerSample = 100
	minTurn        = 2 * time.Millisecond
	maxTurn        = 20 * time.Millisecond
)

// maxIdleTurns is how many turns in a row a process gets while it waits. More would hold up the other
// side for longer if that is what it waits for; fewer would take a short sleep for such a stall.
const maxIdleTurns = 16

// alternate lets one side of a pair of jobs like job run at a time, until ctx ends.
func (p *pair) alternate(ctx context.Context, job Job) {
	turn := min(max(job.Length.Time/turnsPerSample, minTurn), maxTurn)
	allowed := allowedCPUs()
	cores := CPUs(allowed).OnePerCore()
	defer pinThread(cores[0])()
	for s := rand.IntN(2); ctx.Err() == nil; {
		this, other := p.sides[s], p.sides[1-s]
		other.stop()
		this.resume(cores[len(cores)-1], allowed)
		stalled := !this.takeTurn(turn)
		// A side that outlives the other is still stopped, so that its last ops cost the same as the earlier ones.
		this.stop()
		if other.isAlive() && (stalled || this.page.Position.Load() >= other.page.Position.Load()) {
			s = 1 - s
		}
	}
}

// takeTurn waits for the end of p's turn, and reports whether p is running by then. A process that waits keeps
// its turn: what it waits for may be outside it, and would go on unseen while it was stopped.
func (p *process) takeTurn(turn time.Duration) bool {
	for range maxIdleTurns {
		nanosleep(turn)
		if !p.isIdle() {
			return true
		}
	}
	p.page.Stalls.Add(1)
	return false
}

func (p *process) now() time.Time {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.stoppedAt.IsZero() {
		return time.Now().Add(-p.stopped)
	}
	return p.stoppedAt.Add(-p.stopped)
}

func (p *process) isAlive() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.pid != 0
}

// isIdle reports whether p is alive, and none of its threads is running or could run.
func (p *process) isIdle() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.running = nil
	threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", p.pid))
	for _, thread := range threads {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%s/stat", p.pid, thread.Name()))
		afterName := stat[bytes.LastIndexByte(stat, ')')+1:]
		if id, _ := strconv.Atoi(thread.Name()); bytes.HasPrefix(afterName, []byte(" R")) {
			p.running = append(p.running, id)
		}
	}
	return p.pid != 0 && p.running == nil
}

// stop stops p and its children.
func (p *process) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.pid == 0 || p.page.Ready.Load() == 0 || !p.stoppedAt.IsZero() {
		return
	}
	// A running thread is interrupted at once. A signal to the process may go to a
	// sleeping thread, which has to wait for a CPU before it can stop the others.
	for _, thread := range p.running {
		_ = unix.Tgkill(p.pid, thread, unix.SIGSTOP)
	}
	_ = unix.Kill(p.pid, unix.SIGSTOP)
	for err := error(unix.EINTR); errors.Is(err, unix.EINTR); {
		err = unix.Waitid(unix.P_PID, p.pid, new(unix.Siginfo), unix.WSTOPPED|unix.WEXITED|unix.WNOWAIT, nil)
	}
	p.stoppedAt = time.Now()
	// Stop the children last: a thread that is starting a child cannot stop until the child has started.
	_ = unix.Kill(-p.pid, unix.SIGSTOP)
}

// resume continues p and its children. If only one thread was running, it wakes on cpu, as cores
// differ in speed from moment to moment. After that, it may move to any of the allowed CPUs.
func (p *process) resume(cpu int, allowed []int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.stoppedAt.IsZero() {
		return
	}
	if len(p.running) == 1 {
		_ = unix.SchedSetaffinity(p.running[0], cpuSet(cpu))
		defer func() { _ = unix.SchedSetaffinity(p.running[0], cpuSet(allowed...)) }()
	}
	p.stopped += time.Since(p.stoppedAt)
	p.stoppedAt = time.Time{}
	p.page.SetStopped(p.stopped)
	_ = unix.Kill(-p.pid, unix.SIGCONT)
}
