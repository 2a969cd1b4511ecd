package scan

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
)

const (
	maxLineBytes = 64 << 10
	bufferBytes  = 256 << 10
)

// An unreadable is a reason why the next line cannot be text of ours.
type unreadable string

func (u unreadable) Error() string { return string(u) }

// A source cuts a stream into lines that end in LF, CRLF or CR. Unlike
// bufio.Scanner it shows its buffer, from which clean cases are decoded whole.
type source struct {
	in      io.Reader
	storage []byte
	unread  []byte
	err     error // from in, due once unread is empty
	line    int   // the lines taken so far
	afterCR bool  // the last byte read was a CR
}

// next returns the next line without its ending. It is valid until the next call.
func (s *source) next() ([]byte, error) {
	for scanned := 0; ; s.fill() {
		for ; scanned < len(s.unread); scanned++ {
			switch c := s.unread[scanned]; {
			case c == '\n':
				return s.take(scanned+1, 1)[:scanned], nil
			case scanned == maxLineBytes:
				return nil, unreadable(fmt.Sprintf("the line is longer than the limit of %d KiB", maxLineBytes>>10))
			case c < ' ' && isBinary(c):
				return nil, unreadable(fmt.Sprintf("this is not a text file: it holds the byte 0x%02x", c))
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
		s.detectEncoding()
		s.unread = s.withLFs(s.unread)
		return
	}
	kept := copy(s.storage, s.unread)
	n, err := io.ReadAtLeast(s.in, s.storage[kept:], 1)
	s.unread, s.err = s.storage[:kept+len(s.withLFs(s.storage[kept:kept+n]))], err
}

// withLFs turns the line endings of freshly read text into LF, in place, so
// that files from Windows take the fast path too.
func (s *source) withLFs(text []byte) []byte {
	if !s.afterCR && bytes.IndexByte(text, '\r') < 0 {
		return text
	}
	size, afterCR := 0, s.afterCR
	for _, c := range text {
		if c == '\n' && afterCR {
			afterCR = false
			continue
		}
		if afterCR = c == '\r'; afterCR {
			c = '\n'
		}
		text[size] = c
		size++
	}
	s.afterCR = afterCR
	return text[:size]
}

// detectEncoding makes the first read, and knows UTF-16 by its byte order
// mark or by the zero byte in an ASCII character.
func (s *source) detectEncoding() {
	n, err := io.ReadAtLeast(s.in, s.storage, 2)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = io.EOF
	}
	s.unread, s.err = s.storage[:n], err
	if err != nil {
		return
	}
	var order unicode.Endianness
	switch first, second := s.unread[0], s.unread[1]; {
	case first == 0xff && second == 0xfe, first != 0 && second == 0:
		order = unicode.LittleEndian
	case first == 0xfe && second == 0xff, first == 0 && second != 0:
		order = unicode.BigEndian
	default:
		return
	}
	whole := io.MultiReader(bytes.NewReader(bytes.Clone(s.unread)), s.in)
	s.in, s.unread = unicode.UTF16(order, unicode.IgnoreBOM).NewDecoder().Reader(whole), nil
}
