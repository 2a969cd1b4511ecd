package runner

import (
	"context"
	"errors"
	"math"
	"os"
	"runtime"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/boardbench/boardbench/internal/gate/probe"
)

// A pair is two processes that are alive at once.
type pair struct {
	pairing probe.Pairing
	file    *os.File // holds their pages
	sides   [2]*process
}

// A process is a member of a pair.
type process struct {
	pair *pair
	side int
	page *probe.Page

	mu        sync.Mutex // guards the fields below
	pid       int        // 0 unless it is alive
	running   []int      // the threads that were running when its last turn ended
	stoppedAt time.Time  // zero while it runs
	stopped   time.Duration
}

// startPair returns the members for a pair of jobs like job, and switches between their processes until stop is called.
func startPair(pairing probe.Pairing, job Job) (members [2]member, stop func(), err error) {
	const size = int(unsafe.Sizeof([2]probe.Page{}))
	fd, err := unix.MemfdCreate("pages", unix.MFD_CLOEXEC)
	if err != nil {
		return members, nil, os.NewSyscallError("memfd_create", err)
	}
	p := &pair{pairing: pairing, file: os.NewFile(uintptr(fd), "pages")}
	truncateErr := p.file.Truncate(int64(size))
	memory, err := unix.Mmap(fd, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err = errors.Join(truncateErr, err); err != nil {
		return members, nil, errors.Join(err, p.file.Close())
	}
	pages := (*[2]probe.Page)(unsafe.Pointer(&memory[0]))
	for s := range members {
		p.sides[s] = &process{pair: p, side: s, page: &pages[s]}
		members[s] = p.sides[s]
	}
	ctx, cancel := context.WithCancel(context.Background())
	var switching sync.WaitGroup
	switching.Go(func() {
		if pairing == probe.OneCPU {
			preempt(ctx, job.CPU)
		} else {
			p.alternate(ctx, job)
		}
	})
	return members, func() {
		cancel()
		switching.Wait()
		_ = unix.Munmap(memory)
		_ = p.file.Close()
	}, nil
}

func (p *process) pairing() (probe.Pairing, int, *os.File) {
	return p.pair.pairing, p.side, p.pair.file
}

func (p *process) started(pid int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.pid = pid
}

// exited resets p, as its job may be run again, and keeps its peer from waiting for it.
func (p *process) exited() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.pid, p.running, p.stoppedAt, p.stopped = 0, nil, time.Time{}, 0
	p.page.Ready.Store(0)
	p.page.SetStopped(0)
	p.page.Position.Store(math.MaxInt64)
}

// preempt repeatedly wakes a thread on cpu, until ctx ends. Otherwise the kernel would switch between
// the sides only at its tick, 4 ms on many machines, and the two sides of a short sample would see different noise.
func preempt(ctx context.Context, cpu int) {
	defer pinThread(cpu)()
	for ctx.Err() == nil {
		nanosleep(400 * time.Microsecond)
	}
}

// pinThread binds this goroutine to its thread, and that to a CPU. If it cannot, the samples are only noisier.
func pinThread(cpu int) (undo func()) {
	runtime.LockOSThread()
	var usual unix.CPUSet
	_ = unix.SchedGetaffinity(0, &usual)
	_ = unix.SchedSetaffinity(0, cpuSet(cpu))
	return func() {
		_ = unix.SchedSetaffinity(0, &usual)
		runtime.UnlockOSThread()
	}
}

func cpuSet(cpus ...int) *unix.CPUSet {
	var set unix.CPUSet
	for _, cpu := range cpus {
		set.Set(cpu)
	}
	return &set
}

// nanosleep sleeps for all of d, although stopping a child interrupts it with SIGCHLD.
// It is more exact than time.Sleep, which may round up to a millisecond.
func nanosleep(d time.Duration) {
	remaining := unix.NsecToTimespec(int64(d))
	for {
		if err := unix.Nanosleep(&remaining, &remaining); !errors.Is(err, unix.EINTR) {
			return
		}
	}
}
