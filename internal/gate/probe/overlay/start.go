//go:build ignore

// This part of the probe starts before any of the user's code can open a file: it
// imports only what os imports, and sorts before it. An overlay cannot always add
// a package to the standard library, so it joins one that no program links.

package cfg

import "syscall"

const (
	LogFile  = 3
	PeerFile = 4
)

// The request, as probe.Request writes it.
var (
	Mode        string
	N           int
	OneProc     bool
	peerTimeout int64
)

// Omitted are the benchmarks that are not to run.
var Omitted = fields(take("BOARDBENCH_OMIT"))

// take removes a variable, as a benchmark may start this binary again.
func take(variable string) string {
	defer syscall.Unsetenv(variable)
	value, _ := syscall.Getenv(variable)
	return value
}

func init() {
	request := take("BOARDBENCH_PROBE")
	if request == "" {
		return
	}
	syscall.CloseOnExec(LogFile)

	words := fields(request)
	Mode, peerTimeout, OneProc, N = words[0], number(words[2], 10), words[3] == "true", int(number(words[4], 10))
	switch Mode {
	case "watch":
		watch()
	case "sliced":
		syscall.CloseOnExec(PeerFile)
	case "paired":
		syscall.CloseOnExec(PeerFile)
		fallthrough
	case "trial":
		pin(int(number(words[1], 10)))
	}
}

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

func number(digits string, base int64) (n int64) {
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
