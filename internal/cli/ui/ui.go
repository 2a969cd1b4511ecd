// Package ui formats the output of commands: tables, colour, progress and units.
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

// Columns is the maximum width of text output.
const Columns = 80

// IsTerminal reports whether w is an interactive terminal.
func IsTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
}

// A Color is the parameter of an ANSI escape sequence.
type Color string

// Colours are for emphasis only: the text must carry the same information.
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

// StyleOf returns the style for w: coloured if w is a terminal and NO_COLOR is not set.
func StyleOf(w io.Writer) Style { return Style{IsTerminal(w) && os.Getenv("NO_COLOR") == ""} }

// Paint returns text in colour c.
func (s Style) Paint(c Color, text string) string {
	if !s.Colored || c == Plain {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}

// Clean replaces control characters, so that untrusted text cannot control the terminal.
// It keeps newlines and tabs.
func Clean(text string) string {
	return strings.Map(func(r rune) rune {
		isControl := unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
		if isControl && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Wrap breaks a paragraph into lines, each ending in a newline.
func Wrap(text string) string { return WrapIndented("", "", text) }

// WrapIndented is like Wrap, with one indentation for the first line and another for the rest.
func WrapIndented(firstIndent, restIndent, text string) string {
	var out strings.Builder
	prefix := firstIndent // written before the next word
	column := 0
	for word := range strings.FieldsSeq(Clean(text)) {
		width := uniseg.StringWidth(word)
		if column > 0 && column+len(prefix)+width > Columns {
			out.WriteByte('\n')
			prefix = restIndent
			column = 0
		}
		out.WriteString(prefix + word)
		column += len(prefix) + width
		prefix = " "
	}
	return out.String() + "\n"
}

// ShellQuote quotes word for a POSIX shell, if necessary.
func ShellQuote(word string) string {
	needsQuoting := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./=:,+@", r)
	}
	if word != "" && !strings.ContainsFunc(word, needsQuoting) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// Excerpt returns the first lines of another program's output, indented and truncated.
func Excerpt(output string) string {
	const maxLines = 20
	lines := strings.Split(strings.TrimSpace(output), "\n")
	if len(lines) > maxLines {
		lines = append(lines[:maxLines], "...")
	}
	for i, line := range lines {
		lines[i] = fmt.Sprintf("  %.200s", strings.TrimRight(line, "\r"))
	}
	return strings.Join(lines, "\n")
}

// Shorten cuts text to limit characters, the last of which is then an ellipsis.
func Shorten(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}
