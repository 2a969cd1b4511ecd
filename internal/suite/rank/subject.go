package rank

import (
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
)

// A Subject is the puzzle and workload that a view's table is about.
type Subject struct {
	Puzzle   string `json:"puzzle"`
	Workload string `json:"workload"`
}

// SubjectOf returns the subject in the name of r.
func SubjectOf(r *benchfmt.Result) Subject {
	return Subject{PuzzleOf(r), benchfile.Part(r.Name, "workload")}
}

// Title names s, as in "shark/live".
func (s Subject) Title() string { return s.Puzzle + "/" + s.Workload }

// TitleOf returns the title of r's subject.
func TitleOf(r *benchfmt.Result) string { return SubjectOf(r).Title() }

// ByWorkload splits results by family and subject.
func ByWorkload(results []*benchfmt.Result) [][]*benchfmt.Result {
	return benchfile.GroupBy(results, ".name,/workload")
}

// PuzzleOf returns the puzzle in the name of one of the suite's benchmarks, or "".
func PuzzleOf(r *benchfmt.Result) string {
	for _, prefix := range []string{"Shark", "Stacks"} {
		if strings.HasPrefix(r.Name.String(), prefix) {
			return strings.ToLower(prefix)
		}
	}
	return ""
}
