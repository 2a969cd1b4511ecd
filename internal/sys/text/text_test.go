package text

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestEncodingsAndLineEndings(t *testing.T) {
	for input, want := range map[string]string{
		"":                          "",
		"a":                         "a",
		"a\nb":                      "a\nb",
		"a\r\nb\rc\r\r\n":           "a\nb\nc\n\n",
		"\ufeffa":                   "a",        // UTF-8 with a byte order mark
		"\xef\xbb":                  "\xef\xbb", // an incomplete mark
		"\xff\xfea\x00\r\x00\n\x00": "a\n",      // UTF-16LE with a mark
		"\xfe\xff\x00a":             "a",        // UTF-16BE with a mark
	} {
		for _, in := range []io.Reader{strings.NewReader(input), iotest.OneByteReader(strings.NewReader(input))} {
			if got, err := ReadAll(in, "f", 1); err != nil || string(got) != want {
				t.Errorf("%q is read as %q, %v", input, got, err)
			}
		}
	}
}

// A repeatReader returns the same byte forever.
type repeatReader byte

func (r repeatReader) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(r)
	}
	return len(p), nil
}

func TestReadAllRejectsEndlessInput(t *testing.T) {
	for fill, want := range map[repeatReader]string{
		0:   "f:1: " + NotText(0),
		'y': "f is larger than the limit of 2 MiB",
	} {
		if _, err := ReadAll(fill, "f", 2); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestUTF16WithoutAMarkIsRefused(t *testing.T) {
	for _, input := range []string{"a\x00b\x00", "\x00a\x00b"} {
		_, err := ReadAll(strings.NewReader(input), "f", 1)
		if err == nil || !strings.HasSuffix(err.Error(), "UTF-16 without a byte order mark, save it as UTF-8") {
			t.Errorf("%q: got %v", input, err)
		}
	}
}

// A read is a batch of solve, so it must not be cut short.
func TestUTF8IsReadInLargePieces(t *testing.T) {
	for _, start := range []string{"", "\ufeff", "답"} {
		r := NewReader(strings.NewReader(start + strings.Repeat("a", 1<<20)))
		buffer := make([]byte, 64<<10)
		first, _ := r.Read(buffer)
		if second, _ := r.Read(buffer); second != len(buffer) {
			t.Errorf("after %q, the reads have %d and %d bytes", start, first, second)
		}
	}
}

func TestFromCP949(t *testing.T) {
	for input, want := range map[string]string{"답": "답", "\xb4\xe4": "답", "1\xa02": "", "caf\xe9": ""} {
		if got, err := FromCP949([]byte(input)); got != want || (err != nil) != (want == "") {
			t.Errorf("%q is read as %q, %v", input, got, err)
		}
	}
}
