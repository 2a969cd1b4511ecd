package verdict

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
)

// checkCutOff adds a failure if file's run was cut off, and rows are missing from it.
// absent is the verdict that those rows have been given, as if the change had added or removed them.
func (c *Comparison) checkCutOff(file, other *benchfile.File, absent Verdict, filter benchfile.Pattern) {
	// A missing status line is a sign only if either file has one: neither may be the whole output of go test.
	lacksStatus := file.UnendedLine > 0 && (file.HasEnd || other.HasEnd)
	if file.CutOffIn == "" && !lacksStatus && file.Failure == nil {
		return
	}
	var missing []string
	for i, row := range c.Rows {
		if row.Verdict == absent {
			c.Rows[i].Verdict = NotCompared
			c.Rows[i].Note = file.Name + " lacks it, and its run did not finish"
			missing = append(missing, row.Name)
		}
	}
	// Both runs may have stopped at the same benchmark.
	last := benchfmt.Name(strings.TrimPrefix(file.CutOffIn, "Benchmark"))
	isLast := func(r Row) bool { return strings.HasPrefix(r.Name, last.String()) }
	if len(last) > 0 && selects(filter, last) && !slices.ContainsFunc(c.Rows, isLast) {
		missing = append(missing, last.String())
	}
	if len(missing) > 0 && file.Failure == nil {
		c.Failures = append(c.Failures, fmt.Sprintf("%s:%d: the run was cut off, with no PASS and no result for %s",
			file.Name, file.UnendedLine, ui.ShortList(missing)))
	}
}
