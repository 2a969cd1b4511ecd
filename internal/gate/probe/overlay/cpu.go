//go:build ignore

// This file has the probe's clocks and scheduling. See start.go for why it is in package cfg.

package cfg

import (
	"runtime"
	"syscall"
	"unsafe"
)

// pin moves every thread to one CPU. The runtime has already counted the CPUs,
// so NumCPU and GOMAXPROCS keep the values that they have under go test.
func pin(cpu int) {
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0)) // stops the runtime from adapting it to the new affinity
	findSysmonClock()
	pinned := map[string]bool{}
	// Repeat until a pass finds no new thread, as one may start at any time.
	for foundNew := true; foundNew; {
		foundNew = false
		for _, thread := range threads() {
			if pinned[thread] {
				continue
			}
			pinned[thread] = true
			foundNew = true
			tid := uintptr(parseInt(thread, 10))
			shortenTimeSlice(tid)
			setAffinity(tid, cpu)
		}
	}
}

func setAffinity(tid uintptr, cpu int) {
	var mask [1 << 10]uint
	const wordBits = 8 * int(unsafe.Sizeof(mask[0]))
	mask[cpu/wordBits] = 1 << (cpu % wordBits)
	_, _, err := syscall.RawSyscall(syscall.SYS_SCHED_SETAFFINITY,
		tid, unsafe.Sizeof(mask), uintptr(unsafe.Pointer(&mask)))
	if err != 0 && err != syscall.ESRCH { // ESRCH: the thread has exited
		panic("cannot pin a thread: " + err.Error())
	}
}

// findSysmonClock sets sysmonClock. Sysmon is the first thread that the runtime
// starts, so it is the second of the process unless a C library started one earlier.
func findSysmonClock() {
	all := threads()
	if len(all) < 2 || !isGoThread(all[1]) {
		return
	}
	// Encode the thread ID as a clock ID, as pthread_getcpuclockid does.
	const perThreadSchedClock = 6
	tid := parseInt(all[1], 10)
	sysmonClock = uintptr(^tid<<3 | perThreadSchedClock)
}

// isGoThread waits briefly for a thread to block, and reports whether it did so in Go code.
func isGoThread(thread string) bool {
	for range 50 {
		// The file holds "running", or a system call's registers with the program counter last.
		state := fields(readFile("/proc/self/task/" + thread + "/syscall"))
		if len(state) > 1 {
			hexPC := state[len(state)-1][len("0x"):]
			return runtime.FuncForPC(uintptr(parseInt(hexPC, 16))) != nil
		}
		syscall.Nanosleep(&syscall.Timespec{Nsec: 10_000}, nil)
	}
	return false
}

// schedAttr is Linux's struct sched_attr.
type schedAttr struct {
	size, policy              uint32
	flags                     uint64
	nice, priority            int32
	runtime, deadline, period uint64
}

// shortenTimeSlice asks the kernel for time slices of 100 µs. Linux before 6.12 ignores the request.
func shortenTimeSlice(tid uintptr) {
	var sysSchedSetattr uintptr
	switch runtime.GOARCH {
	case "amd64":
		sysSchedSetattr = 314
	case "arm64":
		sysSchedSetattr = 274
	default:
		return
	}
	const keepPolicy = 8 // SCHED_FLAG_KEEP_POLICY
	priority, _ := syscall.Getpriority(syscall.PRIO_PROCESS, 0)
	attr := schedAttr{
		size:    uint32(unsafe.Sizeof(schedAttr{})),
		flags:   keepPolicy,
		nice:    int32(20 - priority), // the system call returns 20 - nice
		runtime: 100_000,
	}
	syscall.RawSyscall(sysSchedSetattr, tid, uintptr(unsafe.Pointer(&attr)), 0)
}

// threads returns the IDs of the process's threads, oldest first.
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

// Linux clock IDs.
const (
	WallClock    = 1 // CLOCK_MONOTONIC
	processClock = 2 // CLOCK_PROCESS_CPUTIME_ID
	ThreadClock  = 3 // CLOCK_THREAD_CPUTIME_ID
)

// Now reads a clock, in nanoseconds.
func Now(clock uintptr) int64 {
	var now syscall.Timespec
	syscall.RawSyscall(syscall.SYS_CLOCK_GETTIME, clock, uintptr(unsafe.Pointer(&now)), 0)
	return now.Nano()
}

// sysmonClock is the CPU clock of the runtime's sysmon thread, or 0 if it is unknown.
// Sysmon does no benchmark work, but it wakes in bursts that would distort a short sample.
var sysmonClock uintptr

// CPUTime returns the CPU time of the process, excluding sysmon.
func CPUTime() int64 {
	if sysmonClock == 0 {
		return Now(processClock)
	}
	for { // retry if sysmon ran between the readings
		sysmon := Now(sysmonClock)
		process := Now(processClock)
		if Now(sysmonClock) == sysmon {
			return process - sysmon
		}
	}
}

// UnstoppedTime returns the wall clock minus the time that the process has spent stopped.
func UnstoppedTime() int64 {
	for { // retry if the process was stopped between the readings
		stopped := stoppedTime()
		now := Now(WallClock)
		if stoppedTime() == stopped {
			return now - stopped
		}
	}
}

// stoppedTime reads the total that the parent process keeps in LogFile.
func stoppedTime() (ns int64) {
	syscall.RawSyscall6(syscall.SYS_PREAD64, LogFile, uintptr(unsafe.Pointer(&ns)), unsafe.Sizeof(ns), 0, 0, 0)
	return ns
}

// ThreadQueueTime returns how long this thread has waited for a CPU, or 0 if the kernel does not report it.
func ThreadQueueTime() (ns int64) {
	const path = "/proc/thread-self/schedstat\x00"
	// Use raw system calls, which do not allocate: the benchmark's allocations are being counted.
	file, _, err := syscall.RawSyscall(syscall.SYS_OPENAT,
		0, uintptr(unsafe.Pointer(unsafe.StringData(path))), syscall.O_RDONLY|syscall.O_CLOEXEC)
	if err != 0 {
		return 0
	}
	var text [96]byte
	syscall.RawSyscall(syscall.SYS_READ, file, uintptr(unsafe.Pointer(&text)), uintptr(len(text)))
	syscall.RawSyscall(syscall.SYS_CLOSE, file, 0, 0)
	// The fields are run time, queue time and the number of time slices.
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

// SchedulerTimes returns how long all threads together have run, and have waited for a CPU.
func SchedulerTimes() (ran, queued int64) {
	for _, thread := range threads() {
		if times := fields(readFile("/proc/self/task/" + thread + "/schedstat")); len(times) > 1 {
			ran += parseInt(times[0], 10)
			queued += parseInt(times[1], 10)
		}
	}
	return ran, queued
}

// ThreadBlockCount returns how often this thread has blocked.
func ThreadBlockCount() int64 {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_THREAD, &usage)
	return int64(usage.Nvcsw)
}

// pollFD is Linux's struct pollfd.
type pollFD struct {
	fd              int32
	events, revents int16
}

const pollIn = 1 // POLLIN

// WaitForPeer is a barrier: it returns once the peer has called it equally often.
// If the peer exits or times out, this and all later calls stop waiting. The
// timeout avoids a deadlock when the peer needs a lock that this process holds.
func WaitForPeer() {
	if peerTimeout == 0 {
		return
	}
	var token byte
	syscall.RawSyscall6(syscall.SYS_WRITE, PeerFile, uintptr(unsafe.Pointer(&token)), 1, 0, 0, 0)
	if !pollPeer() {
		peerTimeout = 0
		return
	}
	n, _, _ := syscall.RawSyscall(syscall.SYS_READ, PeerFile, uintptr(unsafe.Pointer(&token)), 1)
	if n != 1 {
		peerTimeout = 0
	}
}

// pollPeer reports whether PeerFile becomes readable within peerTimeout.
func pollPeer() bool {
	request := pollFD{fd: PeerFile, events: pollIn}
	remaining := syscall.NsecToTimespec(peerTimeout) // the kernel updates it
	for {
		// A raw call keeps the runtime from waking another thread to replace this one.
		ready, _, err := syscall.RawSyscall6(syscall.SYS_PPOLL,
			uintptr(unsafe.Pointer(&request)), 1, uintptr(unsafe.Pointer(&remaining)), 0, 0, 0)
		if err != syscall.EINTR {
			return ready == 1
		}
	}
}
