package timing

import (
	"io"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// blocking returns f as a pipe that blocks in raw system calls, bypassing the Go scheduler.
// After an ordinary blocking call, the runtime's monitor thread (sysmon) wakes every few microseconds,
// and on a shared CPU it would interrupt the next slice.
func blocking(f *os.File) io.ReadWriter { return rawPipe(f.Fd()) }

type rawPipe uintptr

func (p rawPipe) Read(buffer []byte) (int, error) {
	n, err := p.call(unix.SYS_READ, buffer)
	if n == 0 && err == nil {
		return 0, io.EOF
	}
	return n, err
}

func (p rawPipe) Write(data []byte) (written int, err error) {
	for written < len(data) && err == nil {
		var n int
		n, err = p.call(unix.SYS_WRITE, data[written:])
		written += n
	}
	return written, err
}

// call makes a read or write system call, and retries it if a signal interrupts it.
func (p rawPipe) call(number uintptr, data []byte) (int, error) {
	buffer := unsafe.Pointer(unsafe.SliceData(data))
	for {
		n, _, errno := unix.RawSyscall(number, uintptr(p), uintptr(buffer), uintptr(len(data)))
		switch errno {
		case 0:
			return int(n), nil
		case unix.EINTR:
			continue
		default:
			return 0, errno
		}
	}
}
