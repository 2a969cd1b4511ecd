package compare

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/reach"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// warnOfEditedBenchmarks names --new-benchmarks if rows may have moved because the change edits their benchmarks.
func (e *Experiment) warnOfEditedBenchmarks(m Measured) {
	const hint = " To run the new side's benchmarks on both sides, give --new-benchmarks."
	if e.session.NewBenchmarks || e.old == e.current || e.environmentsDiffer() {
		return
	}
	onlyTests := slices.ContainsFunc(e.changedFiles, reach.IsForTests) &&
		!slices.ContainsFunc(e.changedFiles, e.isProductFile)
	var edited []string
	for i, row := range m.Rows {
		if !row.Worsened() && row.Verdict != verdict.Faster {
			continue
		}
		before, after := e.declarationOf(m.Plans[i].Sides[side.Old]), e.declarationOf(m.Plans[i].Sides[side.New])
		if onlyTests {
			m.Warn("Only test code or data changed, not the code that the benchmarks measure." + hint)
		} else if before.Code != after.Code && row.Was == nil {
			edited = append(edited, after.Name)
		}
	}
	if edited != nil {
		m.Warn("The change also edits " + ui.ShortList(slices.Compact(edited)) + "." + hint)
	}
}

// isProductFile reports whether a changed file may be part of the code under test. A new one must be source for that.
func (e *Experiment) isProductFile(name string) bool {
	return !reach.IsForTests(name) && !reach.IsDocument(name) && (reach.IsSource(name) || e.old.contents.HasFile(name))
}

// buildWithNewBenchmarks replaces the test files and testdata of old with those of current, and builds old.
//
// Tests of code that the change adds do not compile on the old side. So test files without
// benchmarks are removed, one at a time, for as long as a compile error names one.
func (s *Session) buildWithNewBenchmarks(ctx context.Context, old, current *Version) error {
	removable, err := copyTestFiles(old, current)
	if err != nil {
		return err
	}
	old.contents, err = old.Contents()
	if err != nil {
		return err
	}
	for {
		broken, err := s.rebuild(ctx, old)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(removable, func(file string) bool { return hasCompileError(file, broken) })
		if i < 0 {
			for _, p := range broken {
				p.BuildErr.Side = "with the new side's test files, " + p.BuildErr.Side
			}
			return nil
		}
		if err := os.Remove(filepath.Join(old.Root, removable[i])); err != nil {
			return err
		}
		removable = slices.Delete(removable, i, i+1)
	}
}

// copyTestFiles copies test files and testdata from current to old, in each package that both have.
// It returns the copied test files that have no benchmarks, relative to the root.
func copyTestFiles(old, current *Version) (withoutBenchmarks []string, err error) {
	isForTests := func(name string) bool { return name == "testdata" || strings.HasSuffix(name, "_test.go") }
	for _, p := range current.Packages {
		folder := p.RelDir()
		oldSources, _ := fs.Glob(os.DirFS(filepath.Join(old.Root, folder)), "*.go")
		if len(oldSources) == 0 || !filepath.IsLocal(folder) {
			continue // the package is new, or outside the repository
		}
		if err := old.ReplaceFrom(current.Copy, folder, isForTests); err != nil {
			return nil, err
		}
		for _, name := range p.FilesWithoutBenchmarks {
			withoutBenchmarks = append(withoutBenchmarks, filepath.Join(folder, name))
		}
	}
	return withoutBenchmarks, nil
}

// rebuild lists and compiles the packages of v from scratch, and returns those that do not build.
func (s *Session) rebuild(ctx context.Context, v *Version) (broken []*build.Package, err error) {
	v.Packages = nil
	if err := s.findPackages(ctx, v, true); err != nil {
		return nil, err
	}
	for _, p := range v.Packages {
		if err := build.RenameDuplicates(p); err != nil {
			return nil, err
		}
	}
	err = s.compile(ctx, v)
	return seq.Filter(v.Packages, func(p *build.Package) bool { return p.BuildErr != nil }), err
}

// hasCompileError reports whether the compiler's output for one of the broken packages names file.
func hasCompileError(file string, broken []*build.Package) bool {
	return slices.ContainsFunc(broken, func(p *build.Package) bool {
		return p.RelDir() == filepath.Dir(file) && strings.Contains(p.BuildErr.Output, filepath.Base(file)+":")
	})
}
