package build

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/boardbench/boardbench/internal/gate/tree"
)

// Unversioned returns the inputs of p's build that are not in git: ignored files that no command
// has generated again, and modules and workspaces outside the repository. Both sides get the same ones.
func (p *Package) Unversioned(ctx context.Context) (names []string, err error) {
	packages, err := p.dependencies(ctx)
	if err != nil {
		return nil, errors.Join(p.Side.buildError(err.Error()), ctx.Err())
	}
	paths := []string{p.Toolchain.settings["GOWORK"], p.Toolchain.settings["GOMOD"]}
	for _, l := range packages {
		if tree.Contains(p.Side.Root, l.Dir) {
			rewritten := func(path string) bool { return !p.Side.IsAsCopied(path) }
			paths = append(paths, slices.DeleteFunc(l.buildInputs(), rewritten)...)
		} else if !p.Toolchain.inModuleCache(l.Dir) && l.Module != nil {
			names = append(names, filepath.Dir(l.Module.GoMod)+string(filepath.Separator))
		}
	}
	for _, path := range paths {
		if name, ok := p.Side.IgnoredPathOf(path); ok {
			names = append(names, name)
		}
	}
	if p.Side.Workspace != "" {
		names = append(names, p.Side.Workspace)
	}
	return names, nil
}

// GeneratableInputs returns the paths of the files in the copy that p's test binary is built from.
// It leaves out vendored releases of modules, which go.mod determines.
func (p *Package) GeneratableInputs(ctx context.Context) (paths []string, err error) {
	packages, err := p.dependencies(ctx)
	if err != nil {
		return nil, errors.Join(p.Side.buildError(err.Error()), ctx.Err())
	}
	for _, l := range packages {
		if tree.Contains(p.Side.Root, l.Dir) && !l.isReleased() {
			paths = append(paths, l.buildInputs()...)
		}
	}
	return paths, nil
}

// isReleased reports whether l's code is that of a published version of its module.
func (l listedPackage) isReleased() bool {
	module := l.Module
	if module != nil && module.Replace != nil {
		module = module.Replace
	}
	return module != nil && module.Version != ""
}
