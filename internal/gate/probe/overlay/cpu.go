//go:build ignore

package cfg

import (
	"runtime"
	"syscall"
	"unsafe"
)

// pin moves every thread to one CPU. The runtime has counted the CPUs by now,
// so NumCPU and GOMAXPROCS stay what they are under go test.
func pin(cpu int) {
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0)) // or the runtime would count again
	var mask [1 << 10]uint
	const bits = 8 * int(unsafe.Sizeof(mask[0]))
	mask[cpu/bits] = 1 << (cpu % bits)
	if first := threads(); len(first) > 1 && belongsToGo(first[1]) {
		const oneThread = 6 // as pthread_getcpuclockid makes it
		sysmonClock = uintptr(^number(first[1], 10)<<3 | oneThread)
	}
	pinned := map[string]bool{}
	for before := -1; len(pinned) > before; { // a thread may start meanwhile
		before = len(pinned)
		for _, thread := range threads() {
			if !pinned[thread] {
				pinned[thread] = true
				shortenSlice(uintptr(number(thread, 10)))
				_, _, err := syscall.RawSyscall(syscall.SYS_SCHED_SETAFFINITY, uintptr(number(thread, 10)), unsafe.Sizeof(mask), uintptr(unsafe.Pointer(&mask)))
				if err != 0 && err != syscall.ESRCH {
					panic("cannot pin a thread: " + err.Error())
				}
			}
		}
	}
}

// belongsToGo reports whether a thread is seen to block in Go code. A C library may start one before the runtime does.
func belongsToGo(thread string) bool {
	for range 50 {
		// This is "running", or a system call's registers with the program counter last.
		if state := fields(readFile("/proc/self/task/" + thread + "/syscall")); len(state) > 1 {
			return runtime.FuncForPC(uintptr(number(state[len(state)-1][len("0x"):], 16))) != nil
		}
		syscall.Nanosleep(&syscall.Timespec{Nsec: 10_000}, nil)
	}
	return false
}

// shortenSlice asks for short turns on the CPU. Kernels before 6.12 take no notice.
func shortenSlice(thread uintptr) {
	const keepPolicy = 8
	priority, _ := syscall.Getpriority(syscall.PRIO_PROCESS, 0)
	attributes := struct {
		size, policy            uint32
		flags                   uint64
		nice, priority          int32
		slice, deadline, period uint64
	}{size: 48, flags: keepPolicy, nice: int32(20 - priority), slice: 100_000}
	if call, known := map[string]uintptr{"amd64": 314, "arm64": 274}[runtime.GOARCH]; known {
		syscall.RawSyscall(call, thread, uintptr(unsafe.Pointer(&attributes)), 0)
	}
}

func threads() (names []string) {
	dir, err := syscall.Open("/proc/self/task", syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer syscall.Close(dir)
	var buffer [4096]byte
	for {
		n, _ := syscall.ReadDirent(dir, buffer[:])
		if n <= 0 {
			return names
		}
		_, _, names = syscall.ParseDirent(buffer[:n], -1, names)
	}
}

// The clocks of Linux.
const (
	WallClock    = 1
	processClock = 2
	ThreadClock  = 3
)

func Now(clock uintptr) int64 {
	var now syscall.Timespec
	syscall.RawSyscall(syscall.SYS_CLOCK_GETTIME, clock, uintptr(unsafe.Pointer(&now)), 0)
	return now.Nano()
}

// sysmonClock is that of the runtime's first thread, or 0. That thread runs none of a
// benchmark's work, but wakes in bursts that would weigh on a short sample.
var sysmonClock uintptr

// Used returns the CPU time of the process, less that of sysmon.
func Used() int64 {
	if sysmonClock == 0 {
		return Now(processClock)
	}
	for {
		sysmon := Now(sysmonClock)
		if process := Now(processClock); Now(sysmonClock) == sysmon {
			return process - sysmon
		}
	}
}

// Unstopped returns the wall clock less the time for which the process has been stopped.
func Unstopped() int64 {
	for {
		before := stopped()
		if now := Now(WallClock); stopped() == before {
			return now - before
		}
	}
}

func stopped() (ns int64) {
	syscall.RawSyscall6(syscall.SYS_PREAD64, LogFile, uintptr(unsafe.Pointer(&ns)), unsafe.Sizeof(ns), 0, 0, 0)
	return ns
}

// Queued returns how long this thread has been kept waiting for a CPU, or 0 if the kernel does not say.
func Queued() (ns int64) {
	const path = "/proc/thread-self/schedstat\x00"
	// Raw calls allocate nothing, and allocations are being counted.
	file, _, err := syscall.RawSyscall(syscall.SYS_OPENAT, 0, uintptr(unsafe.Pointer(unsafe.StringData(path))), syscall.O_RDONLY|syscall.O_CLOEXEC)
	if err != 0 {
		return 0
	}
	var text [96]byte
	syscall.RawSyscall(syscall.SYS_READ, file, uintptr(unsafe.Pointer(&text)), uintptr(len(text)))
	syscall.RawSyscall(syscall.SYS_CLOSE, file, 0, 0)
	field := 0
	for _, c := range text {
		if c < '0' {
			field++
		} else if field == 1 {
			ns = 10*ns + int64(c-'0')
		}
	}
	return ns
}

// Scheduled returns how long all threads have run, and how long they were kept waiting for a CPU.
func Scheduled() (ran, queued int64) {
	for _, thread := range threads() {
		if times := fields(readFile("/proc/self/task/" + thread + "/schedstat")); len(times) > 1 {
			ran, queued = ran+number(times[0], 10), queued+number(times[1], 10)
		}
	}
	return ran, queued
}

// Sleeps returns how often this thread has blocked.
func Sleeps() int64 {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_THREAD, &usage)
	return int64(usage.Nvcsw)
}

// Meet waits until the peer has called it as often, or has exited. It gives up
// on a peer that may be waiting for a lock which this process holds.
func Meet() {
	if peerTimeout == 0 {
		return
	}
	var token byte
	syscall.RawSyscall6(syscall.SYS_WRITE, PeerFile, uintptr(unsafe.Pointer(&token)), 1, 0, 0, 0)
	readable := struct {
		file           int32
		wanted, events int16
	}{PeerFile, 1, 0}
	left := syscall.NsecToTimespec(peerTimeout)
	for {
		// A raw call keeps the runtime from waking another thread in this one's place.
		ready, _, err := syscall.RawSyscall6(syscall.SYS_PPOLL, uintptr(unsafe.Pointer(&readable)), 1, uintptr(unsafe.Pointer(&left)), 0, 0, 0)
		if err == syscall.EINTR {
			continue
		}
		if ready != 1 {
			peerTimeout = 0
		} else if got, _, _ := syscall.RawSyscall(syscall.SYS_READ, PeerFile, uintptr(unsafe.Pointer(&token)), 1); got != 1 {
			peerTimeout = 0
		}
		return
	}
}
