package manual

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/impl/ladder"
	"github.com/boardbench/boardbench/internal/testenv"
)

// A comparison is one solver's speed over another's, on a workload.
type comparison struct{ workload, solver, base string }

var (
	ratioInText = regexp.MustCompile(`\d×(\D|$)`)
	ratioCell   = regexp.MustCompile(`^[\d.]+×$`)
)

// This reads the pages as a reader does, so it also holds for figures that come from different code.
func TestEachComparisonHasOneFigure(t *testing.T) {
	pagesOf := map[comparison]map[string][]string{} // by figure
	for _, page := range append(pages(t), filepath.Join(testenv.Root(t), "results", "report", "report.md")) {
		eachComparison(testenv.Read(t, page), func(c comparison, figure string) {
			if pagesOf[c] == nil {
				pagesOf[c] = map[string][]string{}
			}
			pagesOf[c][figure] = append(pagesOf[c][figure], filepath.Base(page))
		})
	}
	for c, byFigure := range pagesOf {
		if len(byFigure) > 1 {
			t.Errorf("%s over %s on %s is %v", c.solver, c.base, c.workload, byFigure)
		}
	}
	leastPlaces := map[comparison]int{
		{"shark/live", "memo", "bitpack"}:    2,
		{"stacks/mixed", "arena", "structs"}: 4,
		{"shark/deep", "hybrid", "c"}:        1,
	}
	for c, least := range leastPlaces {
		if places := slices.Concat(slices.Collect(maps.Values(pagesOf[c]))...); len(places) < least {
			t.Errorf("%v was found only in %v: this test no longer understands the tables", c, places)
		}
	}
}

func TestNoRatioIsWrittenByHand(t *testing.T) {
	for _, page := range pages(t) {
		for line := range strings.Lines(figureBlock.ReplaceAllString(testenv.Read(t, page), "")) {
			if ratioInText.MatchString(line) {
				t.Errorf("%s has a ratio that does not come from results/: %s", page, line)
			}
		}
	}
}

// eachComparison finds the ratios in a page's tables.
func eachComparison(page string, found func(c comparison, figure string)) {
	var title string
	var header []string
	for line := range strings.Lines(page) {
		cells := strings.Split(strings.Trim(line, "| \n"), " | ")
		switch {
		case !strings.HasPrefix(line, "|"):
			header = nil
			if heading, ok := strings.CutPrefix(line, "### "); ok {
				title = strings.TrimSpace(heading)
			}
		case header == nil:
			header = cells
		default:
			for i, cell := range cells {
				if c, ok := comparisonAt(title, header, cells, i); ok && ratioCell.MatchString(cell) {
					found(c, cell)
				}
			}
		}
	}
}

// comparisonAt says what a row's cell i compares, from the table's title and header.
func comparisonAt(title string, header, cells []string, i int) (comparison, bool) {
	if i >= len(header) {
		return comparison{}, false
	}
	if strings.Contains(header[0], "/") {
		title = header[0]
	}
	if column := slices.Index(header, "workload"); 0 <= column && column < i {
		title = cells[column]
	}
	if base, ok := strings.CutPrefix(header[0], "vs "); ok {
		return comparison{cells[0], header[i], base}, true
	}
	if base, ok := strings.CutPrefix(header[i], "vs "); ok {
		return comparison{title, cells[0], base}, true
	}
	if solver, base, ok := strings.Cut(header[i], " vs "); ok {
		return comparison{cells[0], solver, base}, true
	}
	if header[i] == "gain" && i+1 < len(cells) {
		return comparison{title, solverOf(title, cells[0]), solverOf(title, cells[i+1])}, true
	}
	return comparison{}, false
}

// solverOf returns the implementation that a step is, or else a name for the step.
func solverOf(workload, label string) string {
	name := strings.TrimPrefix(label, "↳ ")
	for _, step := range slices.Concat(ladder.Shark(), ladder.Stacks()) {
		if step.Name == name && step.SameAs != "" && (step.NewShark != nil) == strings.HasPrefix(workload, "shark/") {
			return step.SameAs
		}
	}
	return "step " + name
}
