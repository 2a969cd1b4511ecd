package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/tree"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// AcceptTrailer is the trailer by which a commit names rows that it makes worse on purpose.
const AcceptTrailer = "Accept-Regression"

// accept marks the rows that the change's trailers name.
func (m *Match) accept(ctx context.Context, c *verdict.Comparison) error {
	s := m.session
	if m.old.Commit == tree.WorkingTree || s.Pair != nil {
		return nil
	}
	trailers, err := s.Repo.Trailers(ctx, m.old.Commit, cmp.Or(m.current.Commit, "HEAD"), AcceptTrailer)
	for _, trailer := range trailers {
		for name := range strings.FieldsSeq(trailer.Value) {
			name = strings.TrimSuffix(name, ",")
			ids, err := rowsNamed(name, m.all)
			if trailer.InDoubt && err == nil {
				ids, err = nil, errors.New("this clone is too shallow to show that the base lacks that commit: fetch more history")
			}
			if err != nil && c.Regression {
				c.Warn(fmt.Sprintf("%s: %s in commit %.12s accepts nothing, as %v.", AcceptTrailer, name, trailer.Commit, err))
			}
			for i, row := range c.Rows {
				if slices.Contains(ids, row.ID) {
					c.Rows[i].Accepted = trailer.Commit[:12]
				}
			}
		}
	}
	return err
}

// rowsNamed returns the row with a name, or else the rows below it. They must be of one
// package, and the name may start with as much of its path as that takes.
func rowsNamed(name string, all []verdict.ID) ([]verdict.ID, error) {
	var exact, below []verdict.ID
	for _, id := range all {
		withPrefix := verdict.ID{Package: id.Package, Name: "Benchmark" + id.Name}
		names := slices.Concat([]string{id.Name, withPrefix.Name}, id.QualifiedNames(), withPrefix.QualifiedNames())
		if slices.Contains(names, name) {
			exact = append(exact, id)
		} else if slices.ContainsFunc(names, func(n string) bool { return isBelow(n, name, id) }) {
			below = append(below, id)
		}
	}
	ids := slices.Concat(exact, below)
	var packages []string
	for _, id := range ids {
		if strings.HasPrefix(name, id.Package+".") { // all of a path, though it may be the end of another too
			ids = slices.DeleteFunc(ids, func(other verdict.ID) bool { return other.Package != id.Package })
			packages = []string{id.Package}
			break
		}
		if !slices.Contains(packages, id.Package) {
			packages = append(packages, id.Package)
		}
	}
	switch {
	case len(packages) == 0:
		return nil, errors.New("no row that was compared has that name")
	case len(packages) > 1:
		return nil, fmt.Errorf("several packages have it: put one of %s and a dot before it", ui.Some(packages))
	case slices.Contains(exact, ids[0]):
		return ids[:1], nil
	}
	return ids, nil
}

// isBelow reports whether full, one of the names of id, continues parent within the benchmark's own name.
func isBelow(full, parent string, id verdict.ID) bool {
	return strings.HasPrefix(full, parent+"/") && len(parent) > len(full)-len(id.Name)
}
