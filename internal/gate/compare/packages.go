package compare

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/reach"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// A packagePair is the old and the new version of one package.
type packagePair struct {
	sides  [2]*build.Package // nil for a side that lacks the package
	change *reach.Change     // nil if unknown
}

// pairPackages fills e.packages, and renames duplicate benchmarks in the same way on both sides.
func (e *Experiment) pairPackages(ctx context.Context) error {
	for _, p := range e.current.Packages {
		e.packages = append(e.packages, packagePair{sides: [2]*build.Package{side.New: p}})
	}
	if e.old != e.current {
		if err := e.addOldPackages(ctx); err != nil {
			return err
		}
	}
	for _, pair := range e.packages {
		uncompiled := seq.Filter(pair.sides[:], func(p *build.Package) bool { return p != nil && !p.Compiled })
		if err := build.RenameDuplicates(uncompiled...); err != nil {
			return err
		}
	}
	return nil
}

// addOldPackages pairs each package of the old side with its new version, if it has one.
func (e *Experiment) addOldPackages(ctx context.Context) error {
	for i, pair := range e.packages {
		importPath := pair.sides[side.New].ImportPath
		samePath := func(p *build.Package) bool { return p.ImportPath == importPath }
		e.packages[i].sides[side.Old] = e.findUnpaired(samePath)
	}

	// Fall back to the folder, because the module may have been moved or renamed.
	for i, pair := range e.packages {
		folder := pair.sides[side.New].RelDir()
		if pair.sides[side.Old] != nil || !filepath.IsLocal(folder) {
			continue
		}
		if err := e.old.Find(ctx, filepath.Join(e.old.Root, folder), true); err != nil {
			return err
		}
		sameFolder := func(p *build.Package) bool { return p.RelDir() == folder }
		e.packages[i].sides[side.Old] = e.findUnpaired(sameFolder)
	}

	// The change has removed the rest.
	for _, p := range e.old.Packages {
		if !e.isPaired(p) {
			e.packages = append(e.packages, packagePair{sides: [2]*build.Package{side.Old: p}})
		}
	}
	return nil
}

// findUnpaired returns the first package of the old side that matches and is in no pair yet, or nil.
func (e *Experiment) findUnpaired(matches func(*build.Package) bool) *build.Package {
	p, _ := seq.Find(e.old.Packages, func(p *build.Package) bool { return matches(p) && !e.isPaired(p) })
	return p
}

func (e *Experiment) isPaired(old *build.Package) bool {
	return slices.ContainsFunc(e.packages, func(pair packagePair) bool { return pair.sides[side.Old] == old })
}

// findChanges sets the change of each package that is compiled on both sides.
func (e *Experiment) findChanges(ctx context.Context) {
	if e.environmentsDiffer() {
		return // every row is touched: the runtime and any other code may read the environment
	}
	_ = e.session.cpus.Each(ctx, len(e.packages), func(i, _ int) error {
		pair := &e.packages[i]
		old, current := pair.sides[side.Old], pair.sides[side.New]
		if isCompiled(old) && isCompiled(current) {
			pair.change = reach.Between(ctx, old, current, e.changedFiles)
		}
		return nil
	})
}

func isCompiled(p *build.Package) bool { return p != nil && p.Compiled }
