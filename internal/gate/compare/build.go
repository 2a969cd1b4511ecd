package compare

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/sys/proc"
)

// A side is a copy of the code from before or after the change.
type side struct {
	*session
	name     string
	root     string
	dir      string // where the user's folder is in the copy
	packages []*testPackage
}

// A testPackage is a package with benchmarks. Its exported fields are those of go list.
type testPackage struct {
	ImportPath   string
	Dir          string
	TestGoFiles  []string
	XTestGoFiles []string
	Error        *struct{ Err string }

	binary string
}

func (s *session) newSide(name, folder, prefix string) *side {
	return &side{session: s, name: name, root: s.scratch.Path(folder), dir: s.scratch.Path(folder, prefix)}
}

func (s *side) findPackages(ctx context.Context) error {
	for _, pattern := range s.Packages {
		dirs, local := s.listFrom(pattern)
		if len(dirs) == 0 && s == s.head {
			return fmt.Errorf("nothing matched: the working tree has no Go module at %s", pattern)
		}
		for _, dir := range dirs {
			listing, err := s.goTool(ctx, dir, "list", "-e", "-json=ImportPath,Dir,TestGoFiles,XTestGoFiles,Error", "--", local)
			if err != nil {
				return err
			}
			if err := s.addPackages(listing); err != nil {
				return err
			}
		}
	}
	return nil
}

// listFrom returns the folders in which to list pattern, and the pattern as seen
// from them. Unlike go list, it finds a module that lies below the user's folder.
func (s *side) listFrom(pattern string) (dirs []string, local string) {
	start, local := s.dir, pattern
	if folder, recursive := strings.CutSuffix(pattern, "/..."); strings.HasPrefix(pattern, ".") && !strings.Contains(folder, "...") {
		if start, local = filepath.Join(s.dir, folder), "."; recursive {
			local = "./..."
		}
	}
	if !exists(start) {
		return nil, local
	}
	for dir := start; strings.HasPrefix(dir, s.root); dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, "go.mod")) {
			return []string{start}, local
		}
	}
	_ = filepath.WalkDir(start, func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil //nolint:nilerr // what cannot be read holds no module of ours
		}
		if entry.Name() == "testdata" || entry.Name() == "vendor" {
			return fs.SkipDir
		}
		if local != "." && exists(filepath.Join(dir, "go.mod")) {
			dirs = append(dirs, dir)
			return fs.SkipDir
		}
		return nil
	})
	return dirs, local
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (s *side) addPackages(listing string) error {
	for decoder := json.NewDecoder(strings.NewReader(listing)); decoder.More(); {
		pkg := &testPackage{binary: fmt.Sprintf("%s-%04d.test.exe", s.root, len(s.packages))}
		if err := decoder.Decode(pkg); err != nil {
			return fmt.Errorf("cannot read go list: %w", err)
		}
		// A package that only the base lacks is new, which is no error.
		if pkg.Error != nil && s == s.head {
			return s.broken(pkg.Error.Err)
		}
		if pkg.hasBenchmarks() && s.find(pkg.ImportPath) == nil {
			s.packages = append(s.packages, pkg)
		}
	}
	return nil
}

var benchmarkFunc = regexp.MustCompile(`(?m)^\s*func\s+Benchmark`)

// hasBenchmarks spares building packages that have only tests. It errs towards yes.
func (p *testPackage) hasBenchmarks() bool {
	return slices.ContainsFunc(slices.Concat(p.TestGoFiles, p.XTestGoFiles), func(name string) bool {
		source, err := os.ReadFile(filepath.Join(p.Dir, name))
		return err != nil || benchmarkFunc.Match(source)
	})
}

func (s *side) find(importPath string) *testPackage {
	if i := slices.IndexFunc(s.packages, func(p *testPackage) bool { return p.ImportPath == importPath }); i >= 0 {
		return s.packages[i]
	}
	return nil
}

// link builds test binaries whose functions are in a new random order.
func (s *side) link(ctx context.Context, packages []*testPackage) error {
	for _, pkg := range packages {
		layout := fmt.Sprintf("-ldflags=-w -randlayout=%d", 1+rand.Int32N(1<<30))
		if _, err := s.goTool(ctx, pkg.Dir, "test", "-c", "-vet=off", layout, "-o", pkg.binary); err != nil {
			return err
		}
	}
	return nil
}

func (s *side) goTool(ctx context.Context, dir, verb string, args ...string) (string, error) {
	if s.Tags != "" {
		args = append([]string{"-tags=" + s.Tags}, args...)
	}
	out, err := proc.Output(s.scratch.Command(ctx, dir, "go", append([]string{verb}, args...)...))
	if err != nil {
		return "", s.broken(err.Error())
	}
	return out, nil
}

func (s *side) broken(message string) error {
	return fmt.Errorf("%s does not build:\n%s", s.name, s.excerpt(message))
}

// excerpt shortens a program's output, and its paths to those that the user knows.
func (s *side) excerpt(output string) string {
	return ui.Excerpt(strings.ReplaceAll(output, s.root+string(filepath.Separator), ""))
}
