package timing

import (
	"io"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// blocking returns f as a pipe that waits without telling the Go scheduler. After a wait that it knows
// of, its monitor thread wakes every few microseconds, and on a shared CPU would interrupt the next slice.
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

func (p rawPipe) call(trap uintptr, data []byte) (int, error) {
	for {
		n, _, errno := unix.RawSyscall(trap, uintptr(p), uintptr(unsafe.Pointer(unsafe.SliceData(data))), uintptr(len(data)))
		switch errno {
		case 0:
			return int(n), nil
		case unix.EINTR:
		default:
			return 0, errno
		}
	}
}
