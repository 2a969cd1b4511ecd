package ui

import (
	"strings"
	"testing"
)

func TestProgressOverwritesOneLine(t *testing.T) {
	var screen strings.Builder
	p := Progress{terminal: &screen}
	p.Show(0.5, "a\nb "+strings.Repeat("x", Columns))
	p.Clear()
	const start = " 50% |████████        | a b "
	line := start + strings.Repeat("x", Columns-1-len([]rune(start)))
	if want := "\r" + line + "\r\r" + strings.Repeat(" ", Columns-1) + "\r"; screen.String() != want {
		t.Errorf("got %q, want %q", screen.String(), want)
	}
}
