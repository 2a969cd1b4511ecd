package compare

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/build"
)

// copyBenchmarks gives old the test files and testdata of current, and builds it.
func (s *Session) copyBenchmarks(ctx context.Context, old, current *Version) (err error) {
	var spare []string // test files without benchmarks
	for _, p := range current.Packages {
		if sources, _ := filepath.Glob(filepath.Join(old.Root, p.Folder(), "*.go")); len(sources) == 0 || !filepath.IsLocal(p.Folder()) {
			continue // the package is new
		}
		err := old.TakeFrom(current.Copy, p.Folder(), func(name string) bool { return name == "testdata" || strings.HasSuffix(name, "_test.go") })
		if err != nil {
			return err
		}
		for _, name := range p.FilesWithoutBenchmarks {
			spare = append(spare, filepath.Join(p.Folder(), name))
		}
	}
	if old.contents, err = old.Contents(); err != nil {
		return err
	}
	// Tests of what the change adds cannot build without it, and no benchmark needs them.
	for {
		old.Packages = nil
		if err := s.Find(ctx, old, true); err != nil {
			return err
		}
		for _, p := range old.Packages {
			if err := build.RenameDuplicates(p); err != nil {
				return err
			}
		}
		if err := s.Compile(ctx, old); err != nil {
			return err
		}
		broken := slices.DeleteFunc(slices.Clone(old.Packages), func(p *build.Package) bool { return p.Broken == nil })
		at := slices.IndexFunc(spare, func(file string) bool {
			return slices.ContainsFunc(broken, func(p *build.Package) bool {
				return p.Folder() == filepath.Dir(file) && strings.Contains(p.Broken.Output, filepath.Base(file)+":")
			})
		})
		if at < 0 {
			for _, p := range broken {
				p.Broken.Side = "with the new side's test files, " + p.Broken.Side
			}
			return nil
		}
		if err := os.Remove(filepath.Join(old.Root, spare[at])); err != nil {
			return err
		}
		spare = slices.Delete(spare, at, at+1)
	}
}
