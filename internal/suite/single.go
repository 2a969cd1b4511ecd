package suite

import (
	"slices"

	"github.com/boardbench/boardbench/internal/sys/seq"
	"github.com/boardbench/boardbench/puzzle"
)

// SingleFamily is the family of the benchmarks that solve one case in each call.
const SingleFamily = "Single"

// SingleRows returns copies of those of rows that are on one workload of each puzzle, with one case in each call.
// It leaves out the textbook solution, which takes no notice of the batch and would take much of the time.
func SingleRows(rows []Row) (singles []Row) {
	for _, group := range seq.GroupBy(rows, func(r Row) puzzle.Name { return r.Workload.Puzzle }) {
		isTypical := func(r Row) bool { return r.Workload.Name == TypicalWorkload(r.Workload.Puzzle) }
		chosen := group[max(slices.IndexFunc(group, isTypical), 0)].Workload.Name
		for _, row := range group {
			if row.Workload.Name == chosen && row.Impl.Name != "structs" {
				row.Batch, row.Family = 1, SingleFamily
				singles = append(singles, row)
			}
		}
	}
	return singles
}
