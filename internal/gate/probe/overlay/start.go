//go:build ignore

// This part of the probe must be initialised before the user's code can open a
// file. So it imports only packages that os imports, and its import path sorts
// before "os". That is also why it has its own helpers for parsing.
//
// An overlay cannot always add a package to the standard library, so these files
// join internal/cfg, which no user program links.

package cfg

import "syscall"

// The inherited file descriptors: probe.LogFile and probe.PeerFile, after stdin, stdout and stderr.
const (
	LogFile  = 3
	PeerFile = 4
)

// The request, as probe.Request encodes it. init sets these. Afterwards only
// WaitForPeer, on the running benchmark's goroutine, changes peerTimeout.
var (
	Mode        string
	N           int
	OneProc     bool
	peerTimeout int64
)

// Omitted are the benchmarks that are not to run.
var Omitted = fields(takeEnv("BOARDBENCH_OMIT"))

// takeEnv reads and unsets a variable, so that a benchmark that starts this
// binary again does not pass it on.
func takeEnv(variable string) string {
	defer syscall.Unsetenv(variable)
	value, _ := syscall.Getenv(variable)
	return value
}

func init() {
	request := takeEnv("BOARDBENCH_PROBE")
	if request == "" {
		return
	}
	syscall.CloseOnExec(LogFile)

	words := fields(request)
	Mode = words[0]
	cpu := int(parseInt(words[1], 10))
	peerTimeout = parseInt(words[2], 10)
	OneProc = words[3] == "true"
	N = int(parseInt(words[4], 10))
	switch Mode {
	case "watch":
		watch()
	case "sliced":
		syscall.CloseOnExec(PeerFile)
	case "paired":
		syscall.CloseOnExec(PeerFile)
		pin(cpu)
	case "trial":
		pin(cpu)
	}
}

// fields splits text at spaces and control characters.
func fields(text string) (words []string) {
	start := 0
	for i, c := range text + " " {
		if c <= ' ' {
			if i > start {
				words = append(words, text[start:i])
			}
			start = i + 1
		}
	}
	return words
}

// parseInt parses a non-negative number in lower-case digits, without validating it.
func parseInt(digits string, base int64) (n int64) {
	for _, digit := range digits {
		if digit >= 'a' {
			digit += '0' + 10 - 'a'
		}
		n = base*n + int64(digit-'0')
	}
	return n
}

func readFile(path string) string {
	file, _ := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	return readAndClose(file)
}

func readAndClose(file int) string {
	defer syscall.Close(file)
	var text []byte
	var buffer [4096]byte
	for {
		n, _ := syscall.Read(file, buffer[:])
		if n <= 0 {
			return string(text)
		}
		text = append(text, buffer[:n]...)
	}
}
