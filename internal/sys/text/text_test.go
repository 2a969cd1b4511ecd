package text

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestEncodingsAndLineEndings(t *testing.T) {
	for saved, want := range map[string]string{
		"": "", "a": "a", "a\nb": "a\nb", "a\r\nb\rc\r\r\n": "a\nb\nc\n\n", "\ufeffa": "a", "\xef\xbb": "\xef\xbb",
		"\xff\xfea\x00\r\x00\n\x00": "a\n", "\xfe\xff\x00a": "a", "a\x00b\x00": "ab", "\x00a\x00b": "ab",
	} {
		for _, in := range []io.Reader{strings.NewReader(saved), iotest.OneByteReader(strings.NewReader(saved))} {
			if got, err := ReadAll(in, "f", 1); err != nil || string(got) != want {
				t.Errorf("%q is read as %q, %v", saved, got, err)
			}
		}
	}
}

type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestEndlessInputIsRefused(t *testing.T) {
	for fill, want := range map[endless]string{0: "f:1: this is not a text file", 'y': "f is larger than the limit of 2 MiB"} {
		if _, err := ReadAll(fill, "f", 2); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestLegacyText(t *testing.T) {
	for saved, want := range map[string]string{"답": "답", "\xb4\xe4": "답", "1\xa02": "1 2"} {
		if got := string(FromLegacy([]byte(saved))); got != want {
			t.Errorf("%q is read as %q", saved, got)
		}
	}
}
