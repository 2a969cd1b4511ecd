package manual

import (
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/impl/all"
	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite/profile"
	"github.com/boardbench/boardbench/internal/suite/rank"
	"github.com/boardbench/boardbench/internal/suite/steps"
	"github.com/boardbench/boardbench/internal/testenv"
)

// recorded makes figures from results/.
type recorded struct{ *testing.T }

func (r recorded) path(name string) string { return filepath.Join(testenv.Root(r), "results", name) }

func (r recorded) read(name string) []*benchfmt.Result { return slices.Clone(r.file(name).Results) }

var files sync.Map // caches *benchfile.File by name, because run.txt is slow to parse

func (r recorded) file(name string) *benchfile.File {
	if file, ok := files.Load(name); ok {
		return file.(*benchfile.File)
	}
	file, err := benchfile.ReadFile(r.path(name), nil)
	if err != nil {
		r.Fatal(err)
	}
	files.Store(name, file)
	return file
}

// having returns the results of a file whose names have that part.
func (r recorded) having(name, key string) []*benchfmt.Result {
	return slices.DeleteFunc(r.read(name), func(result *benchfmt.Result) bool {
		return benchfile.Part(result.Name, key) == ""
	})
}

func (r recorded) rankings() []rank.Ranking { return rank.Rank(r.having("run.txt", "impl"), "structs") }

func (r recorded) ladder(title string) steps.Ladder {
	ladders := steps.Ladders(r.having("run.txt", "step"))
	return ladders[slices.IndexFunc(ladders, func(l steps.Ladder) bool { return l.Title() == title })]
}

// profiles returns them by workload, and in the order of the implementations.
func (r recorded) profiles() (summaries []profile.Summary) {
	impls := r.impls()
	for _, workload := range []string{"shark-live", "stacks-long"} {
		for _, name := range impls {
			summary, err := profile.ReadSummary(r.path(fmt.Sprintf("profiles/%s-%s.cpu.pprof", workload, name)))
			if err != nil {
				r.Fatal(err)
			}
			summaries = append(summaries, summary)
		}
	}
	return summaries
}

// impls returns those that ran on the recording machine.
func (r recorded) impls() (names []string) {
	first := r.rankings()[0]
	for _, im := range all.Implementations() {
		if first.Entry(im.Name) != nil {
			names = append(names, im.Name)
		}
	}
	return names
}

// grid has a row for each workload, and a column for each label.
func (r recorded) grid(corner string, labels []string, cell func(rank.Ranking, string) string) string {
	headings := []string{corner}
	for _, label := range labels {
		headings = append(headings, label+">")
	}
	t := ui.NewTable(headings...)
	for _, ranking := range r.rankings() {
		cells := []string{ranking.Title()}
		for _, label := range labels {
			cells = append(cells, cell(ranking, label))
		}
		t.Add(cells...)
	}
	return t.Markdown()
}
