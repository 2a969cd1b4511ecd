package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/git"
	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/tree"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// AcceptTrailer is the commit trailer that names rows which the commit makes worse on purpose.
const AcceptTrailer = "Accept-Regression"

var errShallowClone = errors.New(
	"this clone is too shallow to show that the base lacks that commit: fetch more history")

// markAccepted marks the rows that are named by a trailer in one of the change's commits.
// It returns a warning for each name that accepts nothing.
func (e *Experiment) markAccepted(ctx context.Context) (warnings []string, err error) {
	s := e.session
	if e.old.Commit == tree.WorkingTree || s.Pair != nil {
		return nil, nil
	}
	trailers, err := s.Repo.Trailers(ctx, e.old.Commit, cmp.Or(e.current.Commit, "HEAD"), AcceptTrailer)
	for _, trailer := range trailers {
		commit := git.Abbreviate(trailer.Commit)
		for name := range strings.FieldsSeq(trailer.Value) {
			name = strings.TrimSuffix(name, ",")
			ids, err := rowsNamed(name, e.allRows)
			if err == nil && trailer.InDoubt {
				err = errShallowClone
			}
			if err == nil {
				setAccepted(e.Plans, ids, commit)
			} else {
				warning := fmt.Sprintf("%s: %s in commit %s accepts nothing, as %v.", AcceptTrailer, name, commit, err)
				warnings = append(warnings, warning)
			}
		}
	}
	return slices.Compact(warnings), err
}

func setAccepted(rows []plan.Row, ids []verdict.ID, commit string) {
	for i, row := range rows {
		if slices.Contains(ids, row.ID) {
			rows[i].AcceptedBy = commit
		}
	}
}

// rowsNamed returns the row called name or, if there is none, the sub-benchmarks of name.
// All matches must be in one package. To select it, name may start with a suffix of the import path and a dot.
func rowsNamed(name string, all []verdict.ID) ([]verdict.ID, error) {
	var exact, subBenchmarks []verdict.ID
	for _, id := range all {
		if slices.Contains(spellings(id), name) {
			exact = append(exact, id)
		} else if isSubBenchmark(id, name) {
			subBenchmarks = append(subBenchmarks, id)
		}
	}
	ids := slices.Concat(exact, subBenchmarks)

	// A full import path selects its package, even if it is also a suffix of another path.
	hasFullPath := func(id verdict.ID) bool { return strings.HasPrefix(name, id.Package+".") }
	if selected, ok := seq.Find(ids, hasFullPath); ok {
		ids = seq.Filter(ids, func(id verdict.ID) bool { return id.Package == selected.Package })
	}

	packages := seq.Distinct(seq.Map(ids, func(id verdict.ID) string { return id.Package }))
	switch {
	case len(packages) == 0:
		return nil, errors.New("no row that was compared has that name")
	case len(packages) > 1:
		return nil, fmt.Errorf("several packages have it: put one of %s and a dot before it", ui.ShortList(packages))
	case slices.Contains(exact, ids[0]):
		return ids[:1], nil
	}
	return ids, nil
}

// spellings returns the names that a trailer may use for id: with or without "Benchmark" and the package.
func spellings(id verdict.ID) []string {
	prefixed := verdict.ID{Package: id.Package, Name: "Benchmark" + id.Name}
	return slices.Concat([]string{id.Name, prefixed.Name}, id.QualifiedNames(), prefixed.QualifiedNames())
}

// isSubBenchmark reports whether id is a sub-benchmark of parent, at any depth.
func isSubBenchmark(id verdict.ID, parent string) bool {
	return slices.ContainsFunc(spellings(id), func(full string) bool {
		// The slash must be in the benchmark's name, not in the import path.
		nameStart := len(full) - len(id.Name)
		return strings.HasPrefix(full, parent+"/") && len(parent) > nameStart
	})
}
