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
		"a\x00b\x00":                "ab",       // UTF-16LE
		"\x00a\x00b":                "ab",       // UTF-16BE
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
		0:   "f:1: this is not a text file",
		'y': "f is larger than the limit of 2 MiB",
	} {
		if _, err := ReadAll(fill, "f", 2); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestLegacyText(t *testing.T) {
	for input, want := range map[string]string{"답": "답", "\xb4\xe4": "답", "1\xa02": "1 2"} {
		if got := string(FromLegacy([]byte(input))); got != want {
			t.Errorf("%q is read as %q", input, got)
		}
	}
}
