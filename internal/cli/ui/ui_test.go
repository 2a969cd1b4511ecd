package ui

import (
	"strings"
	"testing"
)

func TestTime(t *testing.T) {
	for ns, want := range map[float64]string{
		0:      "0 ns",
		0.31:   "0.310 ns",
		41.52:  "41.5 ns",
		999.96: "1.00 µs",
		1234:   "1.23 µs",
		2.5e9:  "2.50 s",
	} {
		if got := Time(ns); got != want {
			t.Errorf("Time(%v) = %q, want %q", ns, got, want)
		}
	}
}

func TestTablesAlignWideTextAndFitTheTerminal(t *testing.T) {
	table := NewTable("name", "n>")
	table.Add("상어\x1b", "1")
	table.Add("fish", "100")
	if got, want := table.Text(Style{}), "name     n\n상어\ufffd    1\nfish   100\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	long := strings.Repeat("x", Columns-1)
	table.Add(long, "7")
	for line := range strings.Lines(table.Text(Style{})) {
		if len([]rune(line)) > Columns+1 {
			t.Errorf("too wide: %q", line)
		}
	}
	if !strings.Contains(table.Text(Style{}), long) {
		t.Error("a name was truncated")
	}
}

func TestShellWord(t *testing.T) {
	for word, want := range map[string]string{"a/b.txt": "a/b.txt", "": "''", "it's $HOME": `'it'\''s $HOME'`} {
		if got := ShellQuote(word); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestSetAddsRowsAndColumns(t *testing.T) {
	table := NewTable("row")
	table.Set("a", "x>", "1")
	table.Set("b", "y", "2")
	table.Set("a", "x>", "3")
	const want = "| row | x | y |\n|---|--:|---|\n| a | 3 | - |\n| b | - | 2 |\n"
	if got := table.Markdown(); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
