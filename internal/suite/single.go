package suite

import (
	"cmp"

	"github.com/boardbench/boardbench/puzzle"
)

// SingleFamily is the family of the benchmarks that solve one case in each call.
const SingleFamily = "Single"

// SingleRows returns copies of those of rows that are on one workload of each puzzle, with one case in each call.
// It leaves out the textbook solution, which takes no notice of the batch and would take much of the time.
func SingleRows(rows []Row) (singles []Row) {
	chosen := map[puzzle.Name]string{}
	for _, w := range WorkloadsOf(rows) {
		if chosen[w.Puzzle] = cmp.Or(chosen[w.Puzzle], w.Name); w.Name == TypicalWorkload(w.Puzzle) {
			chosen[w.Puzzle] = w.Name
		}
	}
	for _, row := range rows {
		if row.Workload.Name == chosen[row.Workload.Puzzle] && row.Impl.Name != "structs" {
			row.Batch, row.Family = 1, SingleFamily
			singles = append(singles, row)
		}
	}
	return singles
}
