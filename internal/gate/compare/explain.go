package compare

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/gate/why"
)

var unsafeFileNameChars = regexp.MustCompile(`[^\w=.-]+`)

// FileName returns a safe start for the names of a row's files. Its index makes that unique.
func FileName(index int, row string) string {
	return fmt.Sprintf("%d-%.100s", index+1, unsafeFileNameChars.ReplaceAllString(row, "_"))
}

// repeatTime is how long explaining may take before it leaves out the rows whose explanations seem to repeat.
const repeatTime = 10 * time.Second

// Explain sets Why on the rows that got worse, worst first, and saves their profiles in dir.
func (e *Experiment) Explain(ctx context.Context, measured Measured, deadline time.Time, dir string) {
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	explainer := &why.Explainer{Runner: e.Planner.Runner, RepoRoot: e.session.Repo.Root, FixedN: e.session.Iterations}
	worsened := worsenedRows(measured.Rows)
	began := time.Now()
	var explained []verdict.Row
	var leftOut []string
	for rank, i := range worsened {
		row := &measured.Rows[i]
		if time.Since(began) > repeatTime && wouldRepeat(*row, explained) {
			leftOut = append(leftOut, row.Name)
			continue
		}
		if ctx.Err() != nil {
			row.Why = &verdict.Why{Notes: []string{why.OutOfTimeNote}}
			continue
		}
		e.session.Report("explaining " + row.Name)
		rowPlan := measured.Plans[i]
		edited := e.editedFunctions(rowPlan.Sides[side.New].Package)

		// The worst rows matter most, so each gets at least a third of the remaining time.
		rowsLeft := len(worsened) - rank
		allowed := time.Until(deadline) / time.Duration(min(rowsLeft, 3))

		pathPrefix := filepath.Join(dir, FileName(rank, row.Name))

		rowCtx, cancelRow := context.WithTimeout(ctx, 2*allowed)
		row.Why = explainer.Explain(rowCtx, rowPlan, *row, edited, allowed, pathPrefix)
		cancelRow()
		explained = append(explained, *row)
	}
	if leftOut != nil {
		measured.Warn("Not explained, as the rows before had begun to show the same cause: " +
			ui.ShortList(leftOut) + ". To explain one, select it with --bench.")
	}
}

// wouldRepeat reports whether, among the explained rows like row, the latest blamed a function that an earlier one did.
// TouchedBy alone does not show a common cause: it may be a harmless edit in code that all rows run.
func wouldRepeat(row verdict.Row, explained []verdict.Row) bool {
	var blamed []string
	for _, r := range explained {
		switch {
		case r.Package != row.Package || r.TouchedBy != row.TouchedBy || r.AllocsRose != row.AllocsRose:
		case len(r.Why.Functions) > 0:
			blamed = append(blamed, r.Why.Functions[0].Function)
		case len(r.Why.Allocations) > 0:
			blamed = append(blamed, r.Why.Allocations[0].Function)
		default:
			blamed = append(blamed, "")
		}
	}
	last := len(blamed) - 1
	return last > 0 && slices.Contains(blamed[:last], blamed[last])
}

// worsenedRows returns the indexes of the rows that got worse, largest change first.
func worsenedRows(rows []verdict.Row) []int {
	var indexes []int
	for i, row := range rows {
		if row.Worsened() && (!row.TimeExempt || row.Regression()) {
			indexes = append(indexes, i)
		}
	}
	slices.SortStableFunc(indexes, func(a, b int) int { return cmp.Compare(*rows[b].Change, *rows[a].Change) })
	return indexes
}

// editedFunctions returns the functions whose code changed in a package of the new side, or nil if that is unknown.
func (e *Experiment) editedFunctions(p *build.Package) map[string]bool {
	for _, pair := range e.packages {
		if pair.sides[side.New] == p && pair.change != nil {
			return pair.change.Edited
		}
	}
	return nil
}
