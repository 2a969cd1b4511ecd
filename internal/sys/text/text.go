// Package text turns text as people save it into UTF-8 whose lines end in LF.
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

// NewReader decodes UTF-16, as PowerShell writes it, drops a byte order mark, and turns
// CRLF and CR into LF. It never waits for more than a terminal has sent.
func NewReader(r io.Reader) io.Reader { return &reader{source: r} }

type reader struct {
	source  io.Reader
	started bool
	afterCR bool // the last byte was a CR
}

func (r *reader) Read(p []byte) (n int, err error) {
	if !r.started {
		r.started, r.source = true, decoded(r.source)
	}
	for n == 0 && err == nil && len(p) > 0 {
		n, err = r.source.Read(p)
		n = r.withLFs(p[:n])
	}
	return n, err
}

// decoded knows UTF-16 by its byte order mark, or by the zero byte in an ASCII character.
func decoded(r io.Reader) io.Reader {
	const utf8Mark = "\ufeff"
	head := make([]byte, len(utf8Mark))
	n, err := io.ReadFull(r, head[:2])
	if string(head[:n]) == utf8Mark[:2] {
		var third int
		third, err = io.ReadFull(r, head[2:])
		n += third
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = io.EOF
	}
	if err != nil {
		return io.MultiReader(bytes.NewReader(head[:n]), failing{err})
	}
	whole := io.MultiReader(bytes.NewReader(head[:n]), r)
	switch first, second := head[0], head[1]; {
	case string(head) == utf8Mark:
		return r
	case first == 0xff && second == 0xfe, first != 0 && second == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Reader(whole)
	case first == 0xfe && second == 0xff, first == 0 && second != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder().Reader(whole)
	}
	return whole
}

type failing struct{ err error }

func (f failing) Read([]byte) (int, error) { return 0, f.err }

// withLFs mends the line endings of freshly read text in place, and returns its new length.
func (r *reader) withLFs(text []byte) int {
	if !r.afterCR && bytes.IndexByte(text, '\r') < 0 {
		return len(text)
	}
	size, afterCR := 0, r.afterCR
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

// ReadAll returns all of NewReader(r), which errors call name. It gives up at once on
// a zero byte, which no text holds, and on text past a limit in MiB.
func ReadAll(r io.Reader, name string, limit int) ([]byte, error) {
	var all bytes.Buffer
	for r = NewReader(r); all.Len() <= limit<<20; {
		start := all.Len()
		_, err := io.CopyN(&all, r, 1<<20)
		if zero := bytes.IndexByte(all.Bytes()[start:], 0); zero >= 0 {
			return nil, fmt.Errorf("%s:%d: this is not a text file", name, 1+bytes.Count(all.Bytes()[:start+zero], []byte("\n")))
		}
		if errors.Is(err, io.EOF) && all.Len() <= limit<<20 {
			return all.Bytes(), nil
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
	}
	return nil, fmt.Errorf("%s is larger than the limit of %d MiB", name, limit)
}

// FromLegacy returns text that is not UTF-8 as best it can. It tries Latin-1's
// no-break space, and then CP949, the legacy Korean encoding.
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
