//go:build ignore

package cfg

import (
	"internal/testlog"
	"runtime"
	"sync"
	"syscall"
	"unsafe"
)

// onBreakpoint gives a value to the hook for SIGTRAP that the runtime has for its own tests.
//
//go:linkname onBreakpoint runtime.testSigtrap
var onBreakpoint = lift

type signalContext struct{ info, registers unsafe.Pointer }

// A trap is a breakpoint at the start of a function. It is logged and lifted when it is hit.
type trap struct {
	at       uintptr
	original []byte
	entry    []byte // of the log
	hits     int    // since it was set
}

var (
	traps  []*trap
	memory int // a file that can write to code
	// The instruction, where the kernel keeps the program counter, and how far that has moved on.
	breakpoint, pcOffset, pcAdvance = []byte{0xcc}, 168, uintptr(1)
)

// watch logs the files that are read, and sets the traps that PeerFile lists after the address of onBreakpoint.
func watch() {
	testlog.SetLogger(files{})
	if runtime.GOARCH == "arm64" {
		breakpoint, pcOffset, pcAdvance = []byte{0x00, 0x00, 0x20, 0xd4}, 440, 0
	}
	if addresses := fields(readAndClose(PeerFile)); len(addresses) > 1 {
		memory, _ = syscall.Open("/proc/self/mem", syscall.O_RDWR|syscall.O_CLOEXEC, 0)
		moved := uintptr(unsafe.Pointer(&onBreakpoint)) - uintptr(number(addresses[0], 10)) // if it is position-independent
		for _, address := range addresses[1:] {
			t := &trap{uintptr(number(address, 10)) + moved, make([]byte, len(breakpoint)), []byte("trap " + address + "\x00"), 1}
			syscall.Pread(memory, t.original, int64(t.at))
			traps = append(traps, t)
		}
	}
	if setTraps() {
		log("ready", "")
	}
}

func setTraps() (ok bool) {
	for _, t := range traps {
		if t.hits > 0 {
			t.hits = 0
			if !write(t.at, breakpoint) {
				return false
			}
		}
	}
	return true
}

//go:norace
func write(at uintptr, code []byte) bool {
	_, _, err := syscall.RawSyscall6(syscall.SYS_PWRITE64, uintptr(memory), uintptr(unsafe.Pointer(&code[0])), uintptr(len(code)), at, 0, 0)
	return err == 0
}

// lift runs in a signal handler, where it must not call into the runtime, even for a map.
//
//go:norace
//go:nocheckptr
func lift(_ unsafe.Pointer, context *signalContext, _ unsafe.Pointer) bool {
	pc := (*uintptr)(unsafe.Add(context.registers, pcOffset))
	for _, t := range traps {
		if t.at == *pc-pcAdvance {
			*pc = t.at
			syscall.RawSyscall(syscall.SYS_WRITE, LogFile, uintptr(unsafe.Pointer(&t.entry[0])), uintptr(len(t.entry)))
			restored := write(t.at, t.original)
			t.hits++
			// An emulator may go on with its translation of the breakpoint. Crashing ends that loop.
			return restored && t.hits < 1000
		}
	}
	return false
}

var (
	running string
	logged  sync.Map // since it began
)

// Running says whose doing the next entries of the log are.
func Running(benchmark string) {
	if benchmark != running {
		running = benchmark
		logged.Clear()
		log("run", benchmark)
		setTraps()
	}
}

// log writes each entry at once, as the process may crash.
func log(kind, subject string) {
	entry := kind + " " + subject + "\x00"
	if _, again := logged.LoadOrStore(entry, true); !again {
		syscall.Write(LogFile, []byte(entry))
	}
}

type files struct{}

func (files) Getenv(string)    {}
func (files) Chdir(string)     {}
func (files) Open(path string) { log("open", absolute(path)) }
func (files) Stat(path string) { log("stat", absolute(path)) }

func absolute(path string) string {
	if path != "" && path[0] == '/' {
		return path
	}
	dir, _ := syscall.Getwd()
	return dir + "/" + path
}
