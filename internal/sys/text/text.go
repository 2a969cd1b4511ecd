// Package text converts text files in common encodings to UTF-8 with LF line endings.
package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"
)

// NewReader returns a reader that decodes UTF-16, which PowerShell writes, drops a byte order mark,
// and converts CRLF and CR to LF. It does not wait to fill its buffer, so it suits a terminal.
func NewReader(r io.Reader) io.Reader { return &reader{source: r} }

type reader struct {
	source  io.Reader
	started bool
	afterCR bool // the last byte was a CR
}

func (r *reader) Read(p []byte) (n int, err error) {
	if !r.started {
		r.started = true
		r.source = newDecoder(r.source)
	}
	for n == 0 && err == nil && len(p) > 0 {
		n, err = r.source.Read(p)
		n = r.normalizeNewlines(p[:n])
	}
	return n, err
}

// newDecoder reads the first bytes of r to detect its encoding, and returns a reader of UTF-8.
// It recognises UTF-16 by its byte order mark, or by the zero byte in an ASCII character.
func newDecoder(r io.Reader) io.Reader {
	const utf8BOM = "\ufeff"
	head := make([]byte, len(utf8BOM))
	n, err := io.ReadFull(r, head[:2])
	if string(head[:n]) == utf8BOM[:2] {
		var third int
		third, err = io.ReadFull(r, head[2:])
		n += third
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = io.EOF
	}
	if err != nil {
		return io.MultiReader(bytes.NewReader(head[:n]), errorReader{err})
	}
	whole := io.MultiReader(bytes.NewReader(head[:n]), r)
	first, second := head[0], head[1]
	switch {
	case string(head) == utf8BOM:
		return r
	case first == 0xff && second == 0xfe, first != 0 && second == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Reader(whole)
	case first == 0xfe && second == 0xff, first == 0 && second != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder().Reader(whole)
	}
	return whole
}

// An errorReader returns err from every Read.
type errorReader struct{ err error }

func (r errorReader) Read([]byte) (int, error) { return 0, r.err }

// normalizeNewlines converts the line endings of text to LF in place, and returns the new length.
func (r *reader) normalizeNewlines(text []byte) int {
	if !r.afterCR && bytes.IndexByte(text, '\r') < 0 {
		return len(text)
	}
	size := 0
	afterCR := r.afterCR
	for _, c := range text {
		secondOfCRLF := c == '\n' && afterCR
		afterCR = c == '\r'
		if secondOfCRLF {
			continue
		}
		if afterCR {
			c = '\n'
		}
		text[size] = c
		size++
	}
	r.afterCR = afterCR
	return size
}

// ReadAll reads all of NewReader(r), and uses name in error messages.
// It fails as soon as it reads a zero byte, which indicates a binary file, or more than limitMiB.
func ReadAll(r io.Reader, name string, limitMiB int) ([]byte, error) {
	const mib = 1 << 20
	r = NewReader(r)
	var all bytes.Buffer
	for {
		chunkStart := all.Len()
		_, err := io.CopyN(&all, r, mib)
		data := all.Bytes()
		if zero := bytes.IndexByte(data[chunkStart:], 0); zero >= 0 {
			line := 1 + bytes.Count(data[:chunkStart+zero], []byte("\n"))
			return nil, fmt.Errorf("%s:%d: this is not a text file", name, line)
		}
		atEOF := errors.Is(err, io.EOF)
		switch {
		case err != nil && !atEOF:
			return nil, err
		case len(data) > limitMiB*mib:
			return nil, fmt.Errorf("%s is larger than the limit of %d MiB", name, limitMiB)
		case atEOF:
			return data, nil
		}
	}
}

// FromLegacy makes a best effort to convert raw to UTF-8, if it is not UTF-8 already. It first tries
// replacing Latin-1 no-break spaces, and then decoding CP949, the legacy Korean encoding.
func FromLegacy(raw []byte) []byte {
	if utf8.Valid(raw) {
		return raw
	}
	if spaced := bytes.ReplaceAll(raw, []byte("\xa0"), []byte(" ")); utf8.Valid(spaced) {
		return spaced
	}
	if converted, err := korean.EUCKR.NewDecoder().Bytes(raw); err == nil {
		return converted
	}
	return raw
}
