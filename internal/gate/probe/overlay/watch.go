//go:build ignore

// This file implements probe.Request.Watch. See start.go for why it is in package cfg.

package cfg

import (
	runtimeatomic "internal/runtime/atomic" // sync/atomic calls the race detector, which a signal handler must not
	"internal/testlog"
	"runtime"
	"sync/atomic"
	"syscall"
	"unsafe"
)

// onBreakpoint sets the SIGTRAP hook that the runtime provides for its own tests.
//
//go:linkname onBreakpoint runtime.testSigtrap
var onBreakpoint = handleTrap

// signalContext mirrors runtime.sigctxt. registers points to the kernel's ucontext.
type signalContext struct{ info, registers unsafe.Pointer }

// A trap is a breakpoint at the start of a function. When it is hit, it is logged and removed.
type trap struct {
	address  uintptr
	original []byte              // the code that the breakpoint replaces
	logEntry []byte              // built in advance, as the signal handler cannot allocate
	hits     runtimeatomic.Int32 // since it was last set; if nonzero, the breakpoint is not in place
}

// These are set during initialisation.
var (
	traps      []*trap
	memoryFile int // /proc/self/mem, which can write to read-only code
)

// handlers counts the threads in handleTrap. A signal handler cannot lock, so setTraps waits for them instead.
var handlers runtimeatomic.Int32

// These are the values for amd64. watch replaces them on arm64.
var (
	breakpoint = []byte{0xcc} // INT3
	pcOffset   = 168          // of the program counter in ucontext
	pcAdvance  = uintptr(1)   // how far past the breakpoint that program counter is
)

// watch starts logging file accesses, and sets traps at addresses.
func watch(anchor string, addresses []string) {
	testlog.SetLogger(fileLogger{})
	if runtime.GOARCH == "arm64" {
		breakpoint = []byte{0x00, 0x00, 0x20, 0xd4} // BRK #0
		pcOffset = 440
		pcAdvance = 0
	}
	if len(addresses) > 0 {
		loadTraps(anchor, addresses)
	}
	if setTraps() {
		log("ready", "")
	}
}

// loadTraps fills in traps from link-time addresses. anchor is the link-time address
// of onBreakpoint, which reveals where a position-independent binary was loaded.
func loadTraps(anchor string, addresses []string) {
	memoryFile, _ = syscall.Open("/proc/self/mem", syscall.O_RDWR|syscall.O_CLOEXEC, 0)
	loadOffset := uintptr(unsafe.Pointer(&onBreakpoint)) - uintptr(parseInt(anchor))
	for _, address := range addresses {
		t := &trap{
			address:  uintptr(parseInt(address)) + loadOffset,
			original: make([]byte, len(breakpoint)),
			logEntry: []byte("trap " + address + "\x00"),
		}
		t.hits.Store(1) // so that setTraps sets it
		syscall.Pread(memoryFile, t.original, int64(t.address))
		traps = append(traps, t)
	}
}

// setTraps writes each breakpoint that is not in place.
func setTraps() (ok bool) {
	// A handler may have logged its trap for the previous benchmark, and be about to remove it.
	// Any that starts from now on logs it for this one.
	for handlers.Load() > 0 {
		syscall.RawSyscall(syscall.SYS_SCHED_YIELD, 0, 0, 0)
	}
	for _, t := range traps {
		if t.hits.Swap(0) > 0 && !writeCode(t.address, breakpoint) {
			return false
		}
	}
	return true
}

//go:norace
func writeCode(address uintptr, code []byte) bool {
	_, _, err := syscall.RawSyscall6(syscall.SYS_PWRITE64,
		uintptr(memoryFile), uintptr(unsafe.Pointer(&code[0])), uintptr(len(code)), address, 0, 0)
	return err == 0
}

// handleTrap logs and removes the trap that was hit, and reports whether the program can
// resume. It runs in a signal handler, so it must not call the runtime, even for a map.
//
//go:norace
//go:nocheckptr
func handleTrap(_ unsafe.Pointer, context *signalContext, _ unsafe.Pointer) bool {
	pc := (*uintptr)(unsafe.Add(context.registers, pcOffset))
	for _, t := range traps {
		if t.address != *pc-pcAdvance {
			continue
		}
		*pc = t.address
		handlers.Add(1)
		entry := t.logEntry
		syscall.RawSyscall(syscall.SYS_WRITE, LogFile, uintptr(unsafe.Pointer(&entry[0])), uintptr(len(entry)))
		restored := writeCode(t.address, t.original)
		hits := t.hits.Add(1)
		handlers.Add(-1)
		// An emulator may keep running its cached translation of the breakpoint.
		// Crash instead of looping forever.
		const maxHits = 1000
		return restored && hits < maxHits
	}
	return false
}

var running string // the current benchmark; package testing runs one at a time

// SetBenchmark attributes the following log entries to a benchmark, and resets the traps.
func SetBenchmark(benchmark string) {
	if benchmark != running {
		running = benchmark
		hashSeed.Add(1)
		log("run", benchmark)
		setTraps()
	}
}

// log writes an entry. It does not buffer, as the process may crash.
func log(kind, subject string) { syscall.Write(LogFile, []byte(kind+" "+subject+"\x00")) }

var (
	logged   [1 << 12]atomic.Uint64 // the hashes of recent accesses
	hashSeed atomic.Uint64          // changes when the same path should be logged again
)

// logAccess logs a path unless it is a duplicate. It does not allocate, as the benchmark's allocations are counted.
func logAccess(kind, path string) {
	const fnvPrime, maxPath = 1099511628211, 4096
	hash := (hashSeed.Load()<<8 | uint64(kind[0])) * fnvPrime
	for _, c := range []byte(path) {
		hash = (hash ^ uint64(c)) * fnvPrime
	}
	if logged[hash%uint64(len(logged))].Swap(hash) == hash {
		return
	}
	var buffer [2 * maxPath]byte
	entry := append(append(buffer[:0], kind...), ' ')
	if path == "" || path[0] != '/' {
		withNUL, _ := syscall.Getcwd(entry[len(entry):maxPath])
		entry = append(entry[:len(entry)+max(withNUL-1, 0)], '/')
	}
	syscall.Write(LogFile, append(append(entry, path...), 0))
}

// fileLogger receives the file accesses of package os. It implements testlog.Interface.
type fileLogger struct{}

func (fileLogger) Getenv(string)    {}
func (fileLogger) Chdir(string)     { hashSeed.Add(1) }
func (fileLogger) Open(path string) { logAccess("open", path) }
func (fileLogger) Stat(path string) { logAccess("stat", path) }
