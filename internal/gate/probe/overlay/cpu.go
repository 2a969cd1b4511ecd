//go:build ignore

// This file lets two processes share a CPU. See start.go for why it is in package cfg.

package cfg

import (
	"runtime"
	"syscall"
	"unsafe"
)

// CPU is the one that this process's benchmarks share with its peer's, or -1.
var CPU = -1

type cpuSet [1 << 10]uint64

// shareCPU sets CPU, or exits if the CPU clock is too coarse for a short sample, as in some sandboxes.
func shareCPU(cpu int) {
	const reads, minSteps = 100, 10
	steps, last := 0, Now(ThreadClock)
	for range reads {
		if now := Now(ThreadClock); now > last {
			steps, last = steps+1, now
		}
	}
	if steps < minSteps {
		syscall.Exit(exitNoClock)
	}
	CPU = cpu
	for _, thread := range threads() { // later ones inherit it
		shortenTimeSlice(uintptr(parseInt(thread)))
	}
}

// Pin binds this goroutine to its thread, and that to CPU. So the thread's clock counts nothing but the benchmark.
func Pin() (undo func()) {
	runtime.LockOSThread()
	usual, only := new(cpuSet), new(cpuSet)
	only[CPU/64] = 1 << (CPU % 64)
	affinity(syscall.SYS_SCHED_GETAFFINITY, usual)
	affinity(syscall.SYS_SCHED_SETAFFINITY, only)
	return func() {
		affinity(syscall.SYS_SCHED_SETAFFINITY, usual)
		runtime.UnlockOSThread()
	}
}

func affinity(call uintptr, set *cpuSet) {
	if _, _, err := syscall.RawSyscall(call, 0, unsafe.Sizeof(*set), uintptr(unsafe.Pointer(set))); err != 0 {
		syscall.Exit(exitNoClock)
	}
}

// schedAttr is Linux's struct sched_attr.
type schedAttr struct {
	size, policy              uint32
	flags                     uint64
	nice, priority            int32
	runtime, deadline, period uint64
}

// shortenTimeSlice asks the kernel for time slices of 100 µs. Linux before 6.12 ignores the request.
func shortenTimeSlice(thread uintptr) {
	const keepPolicy = 8 // SCHED_FLAG_KEEP_POLICY
	priority, _ := syscall.Getpriority(syscall.PRIO_PROCESS, 0)
	attr := schedAttr{
		size:    uint32(unsafe.Sizeof(schedAttr{})),
		flags:   keepPolicy,
		nice:    int32(20 - priority), // the system call returns 20 - nice
		runtime: 100_000,
	}
	if schedSetattr, ok := map[string]uintptr{"amd64": 314, "arm64": 274}[runtime.GOARCH]; ok {
		syscall.RawSyscall(schedSetattr, thread, uintptr(unsafe.Pointer(&attr)), 0)
	}
}

// Linux's CPU clocks.
const (
	ProcessClock = 2
	ThreadClock  = 3
)

// Now reads a clock, in nanoseconds.
func Now(clock uintptr) int64 {
	var now syscall.Timespec
	syscall.RawSyscall(syscall.SYS_CLOCK_GETTIME, clock, uintptr(unsafe.Pointer(&now)), 0)
	return now.Nano()
}

// QueueTime returns how long all threads together have waited for a CPU, or 0 if the kernel does not report it.
func QueueTime() (ns int64) {
	for _, thread := range threads() {
		file, _ := syscall.Open("/proc/self/task/"+thread+"/schedstat", syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
		if times := split(readAndClose(file), ' '); len(times) > 1 {
			ns += parseInt(times[1])
		}
	}
	return ns
}

// threads returns the IDs of the process's first few hundred threads.
func threads() (ids []string) {
	dir, _ := syscall.Open("/proc/self/task", syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	defer syscall.Close(dir)
	var buffer [8192]byte
	n, _ := syscall.ReadDirent(dir, buffer[:])
	_, _, ids = syscall.ParseDirent(buffer[:max(n, 0)], -1, nil)
	return ids
}

// WaitForPeer returns once the peer has got as far as this process. It gives up
// after about a second, as the peer may need a lock that this process holds.
func WaitForPeer() {
	const polls, pause = 10_000, 50_000
	for i := 0; i < polls && peerPage.Position.Load() < Page.Position.Load(); i++ {
		// A raw call keeps the runtime from waking another thread to replace this one.
		syscall.RawSyscall(syscall.SYS_NANOSLEEP, uintptr(unsafe.Pointer(&syscall.Timespec{Nsec: pause})), 0, 0)
	}
}
