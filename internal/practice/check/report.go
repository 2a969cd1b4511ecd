package check

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/puzzle"
)

// A Report is the outcome of a check.
type Report struct {
	Puzzle       puzzle.Name
	Seed         uint64
	Hard, Random int      // the cases tried
	Failure      *Failure // nil for a pass
	InputNames   []string // the file that it reads in place of standard input, or the guesses at it
}

// A Failure is the simplest case found on which the program fails.
type Failure struct {
	attempt
	Count    int    // the cases that failed, before shrinking
	Origin   string // the kind of case that it started as
	Shrunk   bool
	Input    string // in judge format
	Want     int
	Mistakes []string
}

// Text returns r for a terminal. saved is the file that holds the failing case, or "".
func (r Report) Text(saved string, style ui.Style) string {
	if len(r.InputNames) == 0 {
		return r.verdict(saved, style)
	}
	inputs := ui.ShortList(r.InputNames)
	return r.verdict(saved, style) + "\n" + ui.Wrap("Note: the program reads its input from "+inputs+
		", so each case was put there. The judge would not allow that: read standard input before you submit.")
}

func (r Report) verdict(saved string, style ui.Style) string {
	f := r.Failure
	if f == nil {
		hard, random := ui.Count(r.Hard, "hard case"), ui.Count(r.Random, "random case")
		return fmt.Sprintf("%s: %s and %s (seed %d).\n", style.Paint(ui.Green, "Passed"), hard, random, r.Seed)
	}
	var out strings.Builder
	heading := style.Paint(ui.Red, "Failed: "+string(f.Fault))
	fmt.Fprintf(&out, "%s on %d of %s.\n\n", heading, f.Count, ui.Count(r.Hard+r.Random, "case"))
	origin := "This case fails (%s):"
	if f.Shrunk {
		origin = "This case fails. It was shrunk from another (%s):"
	}
	fmt.Fprintf(&out, "%s\n%s\n", ui.Wrap(fmt.Sprintf(origin, f.Origin)), f.Input)
	fmt.Fprintf(&out, "expected: %d\nactual:   %.60s\n", f.Want, ui.Clean(cmp.Or(f.output, "(nothing)")))
	if f.detail != "" {
		out.WriteString("\n" + ui.Clean(ui.Excerpt(f.detail)) + "\n")
	}
	for _, m := range f.Mistakes {
		out.WriteString("\nThe answers match a known mistake:\n" + ui.Wrap(m+"."))
	}
	if saved != "" {
		out.WriteString("\nThe case is saved. To see it solved step by step:\n")
		fmt.Fprintf(&out, "  boardbench explain %s %s\n", r.Puzzle, ui.Clean(ui.ShellQuote(saved)))
	}
	return out.String()
}
