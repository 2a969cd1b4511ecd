package profile

import (
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/testenv"
)

func TestTables(t *testing.T) {
	p := profileOf(t, searchHits)
	got := p.stageTable(8).Text(ui.Style{}) + "\n" + kindTable([]Profile{p}).Text(ui.Style{})
	testenv.Golden(t, "tables.txt", got)
}

func TestLineTableShowsSourceAndIncludesCallees(t *testing.T) {
	p := profileOf(t, []hit{{50, stack{pass, step}}, {40, stack{pass, step, mallocgc}}, {10, stack{schedule}}})
	want := `line                                ns/case  share
impl/internal/vector/frontier.go:1     90.0  90.0%
    package vector
runtime/proc.go:8                      10.0  10.0%
    (no text: this binary holds only the sources in impl and puzzle)
`
	if got := p.lineTable(8).Text(ui.Style{}); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestSourceTextOfUnknownLines(t *testing.T) {
	for _, l := range []line{
		{file: step.file, number: 0},
		{file: step.file, number: 1e6},
		{file: "impl/impl.go", number: 1}, // of another module
	} {
		if text, ok := sourceText(l.file, l.number); ok {
			t.Errorf("%s:%d has the text %q", l.file, l.number, text)
		}
	}
}

func TestTextWarnsOfTooFewSamples(t *testing.T) {
	for samples, want := range map[int64]bool{0: true, minSamples - 1: true, minSamples: false} {
		p := profileOf(t, []hit{{samples, stack{pass, step}}})
		text := Text([]Profile{p}, 8, "", ui.Style{})
		if strings.Contains(text, "Too few samples") != want || strings.Contains(text, "NaN") {
			t.Errorf("with %d samples:\n%s", samples, text)
		}
	}
}
