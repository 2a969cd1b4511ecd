//go:build !linux

package timing

import (
	"io"
	"os"
)

func blocking(f *os.File) io.ReadWriter { return f }
