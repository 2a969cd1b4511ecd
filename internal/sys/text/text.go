// Package text converts text files in common encodings to UTF-8 with LF line endings.
package text

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader returns a reader that drops a byte order mark, decodes the UTF-16 that one announces,
// and converts CRLF and CR to LF. It does not wait to fill its buffer, so it suits a terminal.
func NewReader(r io.Reader) io.Reader { return &reader{source: r} }

type reader struct {
	source, decoded io.Reader
	afterCR         bool // the last byte was a CR
}

func (r *reader) Read(p []byte) (n int, err error) {
	if r.decoded == nil {
		r.decoded, err = decode(r.source)
	}
	for n == 0 && err == nil && len(p) > 0 {
		n, err = r.decoded.Read(p)
		n = r.normalizeNewlines(p[:n])
	}
	return n, err
}

// decode keeps UTF-8 out of the transformer, whose reads of 4 KiB would cut solve's batches to a few dozen cases.
func decode(r io.Reader) (io.Reader, error) {
	in := bufio.NewReaderSize(r, utf8.UTFMax)
	first, _, err := in.ReadRune()
	switch {
	case err != nil || first == '\ufeff':
		return in, err
	case first == utf8.RuneError:
		return transform.NewReader(in, unicode.BOMOverride(transform.Nop)), in.UnreadRune()
	}
	return in, in.UnreadRune()
}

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
			return nil, fmt.Errorf("%s:%d: %s", name, line, NotText(0))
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

// NotText explains why a file with the control byte c cannot be read.
func NotText(c byte) string {
	cause := fmt.Sprintf("this is not a text file: it holds the byte 0x%02x", c)
	if c == 0 {
		cause += "; if it is UTF-16 without a byte order mark, save it as UTF-8"
	}
	return cause
}

// FromCP949 decodes raw from CP949, the legacy Korean encoding, unless it is UTF-8 already.
func FromCP949(raw []byte) (string, error) {
	if utf8.Valid(raw) {
		return string(raw), nil
	}
	decoded, err := korean.EUCKR.NewDecoder().Bytes(raw)
	if err != nil || bytes.ContainsRune(decoded, utf8.RuneError) {
		return "", errors.New("the text is neither UTF-8 nor CP949, but perhaps Latin-1: save the file as UTF-8")
	}
	return string(decoded), nil
}
