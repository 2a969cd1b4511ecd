package build

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/tree"
)

// A listed is what go list says of a package.
type listed struct {
	ImportPath, Dir           string
	Standard                  bool
	Error                     *struct{ Err string }
	TestGoFiles, XTestGoFiles []string
	InvalidGoFiles            []string

	GoFiles, CgoFiles, CFiles, CXXFiles, HFiles, SFiles, SysoFiles []string
	EmbedPatterns, EmbedFiles                                      []string
	Module                                                         *struct{ GoMod string }
}

// listedFields spare go the work of finding the others.
const listedFields = "ImportPath,Dir,Standard,Error,TestGoFiles,XTestGoFiles,InvalidGoFiles," +
	"GoFiles,CgoFiles,CFiles,CXXFiles,HFiles,SFiles,SysoFiles,EmbedPatterns,EmbedFiles,Module"

func (t *Toolchain) list(ctx context.Context, args ...string) (packages []listed, err error) {
	out, err := t.run(ctx, "list", append([]string{"-e", "-buildvcs=false", "-json=" + listedFields}, args...)...)
	for decoder := json.NewDecoder(strings.NewReader(out)); err == nil && decoder.More(); {
		packages = append(packages, listed{})
		err = decoder.Decode(&packages[len(packages)-1])
	}
	return packages, err
}

// ErrNoModule says that a pattern names no part of a Go module.
var ErrNoModule = errors.New("no Go module")

// Find adds the packages that match pattern and have benchmarks. If lenient, a
// package that the side lacks is no error.
func (s *Side) Find(ctx context.Context, pattern string, lenient bool) error {
	if filepath.IsAbs(pattern) {
		pattern, _ = s.Counterpart(pattern)
	}
	dirs, local := s.listFrom(pattern)
	if len(dirs) == 0 && !lenient {
		return fmt.Errorf("%s has %w at %s", s.Name, ErrNoModule, pattern)
	}
	for _, dir := range dirs {
		toolchain, err := s.toolchainIn(ctx, dir)
		if err != nil {
			return err
		}
		var packages []listed
		err = s.retryWithIgnored(ctx, func() (err error) {
			packages, err = toolchain.list(ctx, "--", local)
			for _, p := range packages {
				// A package that exists and is broken matters only if it has benchmarks, and compiling says so.
				if p.Error != nil && !lenient && len(p.GoFiles)+len(p.CgoFiles)+len(p.TestGoFiles)+len(p.XTestGoFiles)+len(p.InvalidGoFiles) == 0 {
					return errors.New(p.Error.Err)
				}
			}
			return err
		})
		if err != nil {
			return err
		}
		for _, p := range packages {
			if err := s.add(p, toolchain); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Side) add(l listed, toolchain *Toolchain) error {
	if slices.ContainsFunc(s.Packages, func(p *Package) bool { return p.Dir == l.Dir }) {
		return nil
	}
	p := &Package{ImportPath: l.ImportPath, Dir: l.Dir, Side: s, Toolchain: toolchain, externalTests: l.XTestGoFiles}
	if err := p.findFuncs(l); err != nil {
		return s.broken(err.Error())
	}
	if len(p.Funcs) == 0 {
		return nil
	}
	if !tree.Contains(s.Root, l.Dir) && !toolchain.isDownloaded(l.Dir) && !l.Standard {
		return fmt.Errorf("%s lies outside the repository, in %s, where its benchmarks could harm your files", l.ImportPath, l.Dir)
	}
	p.Binary = s.Private(fmt.Sprintf("%04d.test.exe", len(s.Packages)))
	s.Packages = append(s.Packages, p)
	return nil
}

// listFrom returns the folders in which to list pattern, and the pattern as seen
// from them. Unlike go list, it finds a module that lies below the user's folder.
func (s *Side) listFrom(pattern string) (dirs []string, local string) {
	here := s.Place.Dir
	start, local := here, pattern
	if folder, recursive := strings.CutSuffix(pattern, "/..."); (strings.HasPrefix(pattern, ".") || filepath.IsAbs(pattern)) && !strings.Contains(folder, "...") {
		start, local = tree.Abs(here, folder), "."
		if recursive {
			local = "./..."
		}
	}
	switch module := s.moduleOf(start); {
	case !tree.Exists(start):
		return nil, local
	case module != "" && module == s.moduleOf(here) && tree.Exists(here):
		return []string{here}, pattern // relative paths in GOFLAGS start here
	case module != "":
		return []string{start}, local
	case local == ".":
		return nil, local
	}
	return modulesBelow(start), local
}

func (s *Side) moduleOf(dir string) string {
	for ; strings.HasPrefix(dir, s.Root); dir = filepath.Dir(dir) {
		if tree.Exists(filepath.Join(dir, "go.mod")) {
			return dir
		}
	}
	return ""
}

// modulesBelow returns the outermost modules in the folders of dir.
func modulesBelow(dir string) (modules []string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir() || path == dir:
			return nil //nolint:nilerr // what cannot be read holds no module of ours
		case entry.Name() == "testdata" || entry.Name() == "vendor" || entry.Name() == ".git":
			return fs.SkipDir
		case tree.Exists(filepath.Join(path, "go.mod")):
			modules = append(modules, path)
			return fs.SkipDir
		}
		return nil
	})
	return modules
}

// OtherModules returns a --pkg pattern for each module below the user's folder
// that has benchmarks, and that no pattern has led into. go test passes over them too.
func (s *Side) OtherModules() (patterns []string) {
	for queue := modulesBelow(s.Place.Dir); len(queue) > 0; queue = queue[1:] {
		module := queue[0]
		queue = append(queue, modulesBelow(module)...)
		_, ignored := s.IgnoredPathOf(module)
		entered := slices.ContainsFunc(s.Packages, func(p *Package) bool { return s.moduleOf(p.Dir) == module })
		if !ignored && !entered && mentionsBenchmarks(module) {
			rel, _ := tree.Below(s.Place.Dir, module)
			patterns = append(patterns, "./"+filepath.ToSlash(rel)+"/...")
		}
	}
	return patterns
}
