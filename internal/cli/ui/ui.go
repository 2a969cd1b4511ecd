// Package ui is how commands talk to a terminal: tables, colour, progress and units.
package ui

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	"golang.org/x/term"
)

// Columns is the width that text output keeps within.
const Columns = 80

// IsTerminal reports whether w is an interactive terminal.
func IsTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
}

// A Color is the parameter of an ANSI escape sequence.
type Color string

// The colours. Each only stresses what the text also says.
const (
	Plain  Color = ""
	Bold   Color = "1"
	Faint  Color = "2"
	Red    Color = "31"
	Green  Color = "32"
	Yellow Color = "1;33"
	Blue   Color = "34"
)

// A Style says whether text may be coloured. The zero Style is plain.
type Style struct{ Colored bool }

// StyleOf colours a terminal, unless NO_COLOR is set.
func StyleOf(w io.Writer) Style { return Style{IsTerminal(w) && os.Getenv("NO_COLOR") == ""} }

// Paint returns text in colour c.
func (s Style) Paint(c Color, text string) string {
	if !s.Colored || c == Plain {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}

// Clean keeps a user's text from acting on the terminal. Line breaks and tabs stay.
func Clean(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Wrap breaks a paragraph into lines, each ending in a newline.
func Wrap(text string) string { return Hanging("", "", text) }

// Hanging is Wrap with one indentation for the first line, and another for the rest.
func Hanging(first, rest, text string) string {
	var out strings.Builder
	gap, used := first, 0
	for word := range strings.FieldsSeq(Clean(text)) {
		width := uniseg.StringWidth(word)
		if used > 0 && used+len(gap)+width > Columns {
			out.WriteByte('\n')
			gap, used = rest, 0
		}
		out.WriteString(gap + word)
		gap, used = " ", used+len(gap)+width
	}
	return out.String() + "\n"
}

// ShellWord quotes word for a POSIX shell, if it needs that.
func ShellWord(word string) string {
	if word != "" && !strings.ContainsFunc(word, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./=:,+@", r)
	}) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// Excerpt indents the start of another program's output.
func Excerpt(output string) string {
	const most = 20
	lines := strings.Split(strings.TrimSpace(output), "\n")
	if len(lines) > most {
		lines = append(lines[:most], "...")
	}
	for i, line := range lines {
		lines[i] = fmt.Sprintf("  %.200s", strings.TrimRight(line, "\r"))
	}
	return strings.Join(lines, "\n")
}
