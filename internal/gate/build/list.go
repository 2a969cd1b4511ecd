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
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// A listedPackage is one package in the output of go list -json.
type listedPackage struct {
	ImportPath, Dir           string
	Standard                  bool
	Error                     *struct{ Err string }
	TestGoFiles, XTestGoFiles []string
	InvalidGoFiles            []string

	GoFiles, CgoFiles, CFiles, CXXFiles, HFiles, SFiles, SysoFiles []string
	EmbedPatterns, EmbedFiles                                      []string
	Module                                                         *listedModule
}

type listedModule struct {
	GoMod, Version string
	Replace        *listedModule
}

// listedFields limits go list to the fields of listedPackage, which makes it faster.
const listedFields = "ImportPath,Dir,Standard,Error,TestGoFiles,XTestGoFiles,InvalidGoFiles," +
	"GoFiles,CgoFiles,CFiles,CXXFiles,HFiles,SFiles,SysoFiles,EmbedPatterns,EmbedFiles,Module"

func (l listedPackage) hasGoFiles() bool {
	return len(l.GoFiles)+len(l.CgoFiles)+len(l.TestGoFiles)+len(l.XTestGoFiles)+len(l.InvalidGoFiles) > 0
}

// buildInputs returns the paths of the files that are compiled or embedded into the package.
func (l listedPackage) buildInputs() []string {
	names := slices.Concat(l.GoFiles, l.CgoFiles, l.CFiles, l.CXXFiles, l.HFiles, l.SFiles, l.SysoFiles, l.EmbedFiles)
	return seq.Map(names, func(name string) string { return tree.Abs(l.Dir, name) })
}

// plainImportPath drops the suffix, such as " [p.test]", that marks a package recompiled for a test.
func (l listedPackage) plainImportPath() string {
	path, _, _ := strings.Cut(l.ImportPath, " ")
	return path
}

func (t *Toolchain) list(ctx context.Context, args ...string) (packages []listedPackage, err error) {
	flags := []string{"-e", "-buildvcs=false", "-json=" + listedFields}
	out, err := t.run(ctx, "list", slices.Concat(flags, args)...)
	decoder := json.NewDecoder(strings.NewReader(out))
	for err == nil && decoder.More() {
		var p listedPackage
		err = decoder.Decode(&p)
		packages = append(packages, p)
	}
	return packages, err
}

// ErrNoModule means that a pattern is not within any Go module.
var ErrNoModule = errors.New("no Go module")

// Find adds the packages that match pattern and have benchmarks. If lenient, a
// package that the side lacks is no error.
func (s *Side) Find(ctx context.Context, pattern string, lenient bool) error {
	if filepath.IsAbs(pattern) {
		pattern, _ = s.Counterpart(pattern)
	}
	dirs, local := s.resolvePattern(pattern)
	if len(dirs) == 0 && !lenient {
		return fmt.Errorf("%s has %w at %s", s.Name, ErrNoModule, pattern)
	}
	for _, dir := range dirs {
		toolchain, err := s.toolchainIn(ctx, dir)
		if err != nil {
			return err
		}
		var packages []listedPackage
		err = s.retryWithIgnored(ctx, func() (err error) {
			packages, err = toolchain.list(ctx, "--", local)
			for _, p := range packages {
				// A package that exists and is broken matters only if it has
				// benchmarks, and then Compile reports it.
				if p.Error != nil && !lenient && !p.hasGoFiles() {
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

func (s *Side) add(l listedPackage, toolchain *Toolchain) error {
	if slices.ContainsFunc(s.Packages, func(p *Package) bool { return p.Dir == l.Dir }) {
		return nil
	}
	p := &Package{
		ImportPath:    l.ImportPath,
		Dir:           l.Dir,
		Side:          s,
		Toolchain:     toolchain,
		externalTests: l.XTestGoFiles,
	}
	if err := p.findFuncs(l); err != nil {
		return s.buildError(err.Error())
	}
	if len(p.Funcs) == 0 {
		return nil
	}
	if !tree.Contains(s.Root, l.Dir) && !toolchain.inModuleCache(l.Dir) && !l.Standard {
		return fmt.Errorf("%s lies outside the repository, in %s, where its benchmarks could harm your files",
			l.ImportPath, l.Dir)
	}
	p.Binary = s.AuxPath(fmt.Sprintf("%04d.test.exe", len(s.Packages)))
	s.Packages = append(s.Packages, p)
	return nil
}

// resolvePattern returns the directories in which to run go list, and pattern
// relative to them. Unlike go list, it finds modules below the user's directory.
func (s *Side) resolvePattern(pattern string) (dirs []string, local string) {
	here := s.ExecEnv.Dir
	start := here
	local = pattern
	dir, recursive := strings.CutSuffix(pattern, "/...")
	isFilePath := strings.HasPrefix(pattern, ".") || filepath.IsAbs(pattern)
	if isFilePath && !strings.Contains(dir, "...") {
		start = tree.Abs(here, dir)
		local = "."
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

// moduleOf returns the root of the module in the copy that contains dir, or "".
func (s *Side) moduleOf(dir string) string {
	for ; strings.HasPrefix(dir, s.Root); dir = filepath.Dir(dir) {
		if tree.Exists(filepath.Join(dir, "go.mod")) {
			return dir
		}
	}
	return ""
}

// modulesBelow returns the outermost modules in the subdirectories of dir.
func modulesBelow(dir string) (modules []string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		readable := err == nil // an unreadable directory has no usable module
		switch {
		case !readable || !entry.IsDir() || path == dir:
			return nil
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

// OtherModules returns a --pkg pattern for each module below the user's directory
// that has benchmarks but that no pattern covered. go test skips nested modules too.
func (s *Side) OtherModules() (patterns []string) {
	queue := modulesBelow(s.ExecEnv.Dir)
	for len(queue) > 0 {
		module := queue[0]
		queue = append(queue[1:], modulesBelow(module)...)
		_, ignored := s.IgnoredPathOf(module)
		covered := slices.ContainsFunc(s.Packages, func(p *Package) bool { return s.moduleOf(p.Dir) == module })
		if !ignored && !covered && mentionsBenchmarks(module) {
			rel, _ := tree.Below(s.ExecEnv.Dir, module)
			patterns = append(patterns, "./"+filepath.ToSlash(rel)+"/...")
		}
	}
	return patterns
}
