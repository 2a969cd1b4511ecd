package compare

import (
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/gate/verdict"
)

func TestRowsAreLeftOutOnlyOnceExplanationsRepeat(t *testing.T) {
	// Each word is an explained row: what touched it, and the function that it blamed.
	for rows, want := range map[string]bool{
		"":                       false,
		"edit:a":                 false,
		"edit:a edit:b edit:c":   false,
		"edit:a edit:a":          true,
		"edit:a edit:b edit:a":   true,
		"edit:a edit:a edit:b":   false,
		"other:a other:a edit:a": false,
	} {
		var explained []verdict.Row
		for word := range strings.FieldsSeq(rows) {
			touchedBy, blamed, _ := strings.Cut(word, ":")
			why := &verdict.Why{Functions: []verdict.FunctionChange{{Place: verdict.Place{Function: blamed}}}}
			explained = append(explained, verdict.Row{TouchedBy: touchedBy, Why: why})
		}
		if got := wouldRepeat(verdict.Row{TouchedBy: "edit"}, explained); got != want {
			t.Errorf("after %q: got %v", rows, got)
		}
	}
}
