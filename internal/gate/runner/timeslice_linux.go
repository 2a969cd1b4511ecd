package runner

import (
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// timeSlice is how long one process runs before the other takes over. With much
// shorter slices, stopping the processes adds more noise than alternating removes.
const timeSlice = 3 * time.Millisecond

// A slicedProcess is stopped and continued with all its threads, including the garbage collector's.
// Once time slicing has started, only its goroutine uses the fields other than pid.
type slicedProcess struct {
	pid          atomic.Int64 // 0 unless the process is alive
	file         *os.File     // passes totalStopped to the probe
	stoppedAt    time.Time    // zero while the process runs
	totalStopped time.Duration
}

// startTimeSlicing alternates between the two processes that get these attachments, until stop is called.
func startTimeSlicing(attached *[2]attachments) (stop func(), err error) {
	var processes [2]slicedProcess
	for i := range processes {
		fd, err := unix.MemfdCreate("stopped", unix.MFD_CLOEXEC)
		if err != nil {
			processes[0].file.Close()
			return nil, os.NewSyscallError("memfd_create", err)
		}
		p := &processes[i]
		p.file = os.NewFile(uintptr(fd), "stopped")
		attached[i].log = p.file
		attached[i].pid = &p.pid
	}
	var done atomic.Bool
	go func() {
		defer processes[0].file.Close()
		defer processes[1].file.Close()
		// A process that outlives its peer is still stopped after every time
		// slice, so that its last ops cost the same as the earlier ones.
		for next := rand.IntN(2); !done.Load(); next = 1 - next {
			if processes[next].pid.Load() == 0 {
				next = 1 - next
			}
			processes[0].stop()
			processes[1].stop()
			processes[next].resume()
			nanosleep(timeSlice)
		}
	}()
	return func() { done.Store(true) }, nil
}

// nanosleep sleeps for all of d, although stopping a child interrupts it with SIGCHLD.
func nanosleep(d time.Duration) {
	remaining := unix.NsecToTimespec(int64(d))
	for {
		if err := unix.Nanosleep(&remaining, &remaining); !errors.Is(err, unix.EINTR) {
			return
		}
	}
}

// stop stops the process and its children. It ignores errors, as any call fails if the process has just exited.
func (p *slicedProcess) stop() {
	pid := int(p.pid.Load())
	if pid == 0 || !p.stoppedAt.IsZero() {
		return
	}
	// Signal every thread, as a running one is interrupted at once. A signal to the process
	// may go to a sleeping thread, which has to wait for a CPU before it can stop the others.
	threads, _ := os.ReadDir("/proc/" + strconv.Itoa(pid) + "/task")
	for _, thread := range slices.Backward(threads) {
		id, _ := strconv.Atoi(thread.Name())
		_ = unix.Tgkill(pid, id, unix.SIGSTOP)
	}
	_ = unix.Kill(pid, unix.SIGSTOP)
	_ = unix.Waitid(unix.P_PID, pid, new(unix.Siginfo), unix.WSTOPPED|unix.WEXITED|unix.WNOWAIT, nil)
	p.stoppedAt = time.Now()
	// Stop the children last: a thread that is starting a child cannot stop until the child has started.
	_ = unix.Kill(-pid, unix.SIGSTOP)
}

// resume tells the probe how long the process has been stopped in total, and continues it and its children.
func (p *slicedProcess) resume() {
	pid := int(p.pid.Load())
	if pid == 0 || p.stoppedAt.IsZero() {
		return
	}
	p.totalStopped += time.Since(p.stoppedAt)
	p.stoppedAt = time.Time{}
	encoded := binary.NativeEndian.AppendUint64(nil, uint64(p.totalStopped))
	_, _ = p.file.WriteAt(encoded, 0) // the file is in memory
	_ = unix.Kill(-pid, unix.SIGCONT)
}
