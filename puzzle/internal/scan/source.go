package scan

import (
	"errors"
	"fmt"
	"io"

	"github.com/boardbench/boardbench/internal/sys/text"
	"github.com/boardbench/boardbench/puzzle"
)

const (
	maxLineBytes = 64 << 10
	bufferBytes  = 256 << 10
)

// A source cuts a text.NewReader into lines. Unlike
// bufio.Scanner it exposes its buffer, so that the fast path can decode whole cases from it.
type source struct {
	in      io.Reader
	file    string
	storage []byte
	unread  []byte
	err     error // from in, returned once unread is empty
	line    int   // the lines taken so far
}

// next returns the next line without its ending. It is valid until the next call.
func (s *source) next() ([]byte, error) {
	for scanned := 0; ; s.fill() {
		for ; scanned < len(s.unread); scanned++ {
			switch c := s.unread[scanned]; {
			case c == '\n':
				return s.take(scanned+1, 1)[:scanned], nil
			case scanned == maxLineBytes:
				return nil, s.errorAt(s.line+1, "the line is longer than the limit of %d KiB", maxLineBytes>>10)
			case c < ' ' && isBinary(c):
				return nil, s.errorAt(s.line+1, "%s", text.NotText(c))
			}
		}
		if errors.Is(s.err, io.EOF) && scanned > 0 {
			return s.take(scanned, 1), nil
		}
		if s.err != nil {
			return nil, s.err
		}
	}
}

// isBinary reports whether text never holds the control byte c. Old Windows
// tools end a file with Ctrl-Z.
func isBinary(c byte) bool { return c != '\t' && c != '\v' && c != '\f' && c != ctrlZ }

const ctrlZ = 0x1a

func (s *source) take(size, lines int) []byte {
	taken := s.unread[:size]
	s.unread = s.unread[size:]
	s.line += lines
	return taken
}

// fill reads once, so that it never waits for more than a terminal has sent.
func (s *source) fill() {
	if s.storage == nil {
		s.storage = make([]byte, bufferBytes)
	}
	kept := copy(s.storage, s.unread)
	n, err := io.ReadAtLeast(s.in, s.storage[kept:], 1)
	s.unread = s.storage[:kept+n]
	s.err = err
}

func (s *source) errorAt(line int, format string, args ...any) error {
	return &puzzle.SyntaxError{File: s.file, Line: max(line, 1), Cause: fmt.Sprintf(format, args...)}
}
