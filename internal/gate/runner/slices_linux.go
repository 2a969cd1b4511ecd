package runner

import (
	"encoding/binary"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// slice is how long a process runs in one turn. In much less, stopping it adds more noise than the turns take out.
const slice = 3 * time.Millisecond

// A slicedProcess is stopped and continued with all its threads, the collector's
// too. A file tells its probe for how long it has been stopped.
type slicedProcess struct {
	pid       atomic.Int64 // 0 unless it lives
	file      *os.File
	stoppedAt time.Time // zero while it runs
	stopped   time.Duration
}

// alternate lets the processes that get these attachments run in turn, until stop is called.
func alternate(with *[2]attachments) (stop func(), err error) {
	var processes [2]slicedProcess
	for i := range processes {
		fd, err := unix.MemfdCreate("stopped", unix.MFD_CLOEXEC)
		if err != nil {
			processes[0].file.Close()
			return nil, os.NewSyscallError("memfd_create", err)
		}
		p := &processes[i]
		p.file = os.NewFile(uintptr(fd), "stopped")
		with[i].log, with[i].pid = p.file, &p.pid
	}
	var done atomic.Bool
	go func() {
		defer processes[0].file.Close()
		defer processes[1].file.Close()
		// One that is left alone is still stopped at each turn, so that its last ops cost what the others did.
		for turn := rand.IntN(2); !done.Load(); turn = 1 - turn {
			if processes[turn].pid.Load() == 0 {
				turn = 1 - turn
			}
			processes[0].stop()
			processes[1].stop()
			processes[turn].resume()
			pause := unix.NsecToTimespec(int64(slice))
			for unix.Nanosleep(&pause, &pause) == unix.EINTR { //nolint:revive // each stop sends SIGCHLD
			}
		}
	}()
	return func() { done.Store(true) }, nil
}

func (p *slicedProcess) stop() {
	pid := int(p.pid.Load())
	if pid == 0 || !p.stoppedAt.IsZero() {
		return
	}
	// A signal to the process may go to a sleeping thread, which has to wait for a CPU
	// before it can stop the others. One that is running is interrupted at once.
	threads, _ := os.ReadDir("/proc/" + strconv.Itoa(pid) + "/task") // any of this fails if it has just ended
	for _, thread := range slices.Backward(threads) {
		id, _ := strconv.Atoi(thread.Name())
		_ = unix.Tgkill(pid, id, unix.SIGSTOP)
	}
	_ = unix.Kill(pid, unix.SIGSTOP)
	_ = unix.Waitid(unix.P_PID, pid, new(unix.Siginfo), unix.WSTOPPED|unix.WEXITED|unix.WNOWAIT, nil)
	p.stoppedAt = time.Now()
	// Its children come last, as a thread that is starting one cannot stop until that has begun.
	_ = unix.Kill(-pid, unix.SIGSTOP)
}

func (p *slicedProcess) resume() {
	if pid := p.pid.Load(); pid != 0 && !p.stoppedAt.IsZero() {
		p.stopped, p.stoppedAt = p.stopped+time.Since(p.stoppedAt), time.Time{}
		_, _ = p.file.WriteAt(binary.NativeEndian.AppendUint64(nil, uint64(p.stopped)), 0) // it is in memory
		_ = unix.Kill(-int(pid), unix.SIGCONT)
	}
}
