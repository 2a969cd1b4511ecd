//go:build ignore

// This part of the probe must be initialised before the user's code can open a file
// or read a clock. So it imports only packages that os imports, and its import
// path sorts before "os". That is also why it has its own helpers for parsing.
//
// An overlay cannot always add a package to the standard library, so these files
// join internal/cfg, which no user program links.

package cfg

import (
	"sync/atomic"
	"syscall"
	"unsafe"
)

// The inherited file descriptors, in the order of probe.RequestFile and the others.
const (
	requestFile = 3 + iota
	LogFile
	pageFile
)

// exitNoClock is probe.ExitNoClock.
const exitNoClock = 117

// A SharedPage mirrors probe.Page.
type SharedPage struct {
	Stopped, Position, Stalls, Ready atomic.Uint64
}

// Page and peerPage are nil unless the process is one of a pair.
var Page, peerPage *SharedPage

// A Length is a benchtime: N iterations or, if N is 0, a time.
type Length struct{ N, Nanoseconds int64 }

// The request, as probe.Request encodes it. Only init changes these.
var (
	Watching  bool
	Profiling bool
	Omitted   = map[string]bool{}
	Rows      = map[string]Length{}
	Parents   = map[string]bool{} // of Rows
)

func init() {
	if _, requested := syscall.Getenv("BOARDBENCH_PROBE"); !requested {
		return
	}
	// A benchmark that starts this binary again must not pass the request on.
	syscall.Unsetenv("BOARDBENCH_PROBE")
	syscall.CloseOnExec(LogFile)

	for _, line := range split(readAndClose(requestFile), '\n') {
		switch words := split(line, ' '); words[0] {
		case "side":
			mapPages(parseInt(words[1]))
		case "cpu":
			shareCPU(int(parseInt(words[1])))
		case "turns":
			installClock()
		case "watch":
			Watching = true
			watch(words[1], words[2:])
		case "profile":
			Profiling = true
		case "omit":
			Omitted[words[1]] = true
		case "row":
			addRow(words[1], Length{parseInt(words[2]), parseInt(words[3])})
		}
	}
}

func mapPages(side int64) {
	var pages *[2]SharedPage
	size := int(unsafe.Sizeof(*pages))
	memory, err := syscall.Mmap(pageFile, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
	if err != nil {
		syscall.Exit(exitNoClock)
	}
	syscall.Close(pageFile)
	pages = (*[2]SharedPage)(unsafe.Pointer(&memory[0]))
	Page, peerPage = &pages[side], &pages[1-side]
	Page.Position.Store(0) // an earlier process may have used the page
}

func addRow(name string, length Length) {
	Rows[name] = length
	for i := range name {
		if name[i] == '/' {
			Parents[name[:i]] = true
		}
	}
}

// split returns the non-empty parts of text between separators.
func split(text string, separator byte) (parts []string) {
	start := 0
	for i := 0; i <= len(text); i++ {
		if i == len(text) || text[i] == separator {
			if i > start {
				parts = append(parts, text[start:i])
			}
			start = i + 1
		}
	}
	return parts
}

// parseInt parses a non-negative decimal number, without validating it.
func parseInt(digits string) (n int64) {
	for _, digit := range digits {
		n = 10*n + int64(digit-'0')
	}
	return n
}

func readAndClose(file int) string {
	defer syscall.Close(file)
	var text []byte
	var buffer [4096]byte
	for {
		n, _ := syscall.Pread(file, buffer[:], int64(len(text)))
		if n <= 0 {
			return string(text)
		}
		text = append(text, buffer[:n]...)
	}
}
