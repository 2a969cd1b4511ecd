package build

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/boardbench/boardbench/internal/gate/tree"
	"github.com/boardbench/boardbench/internal/sys/proc"
)

// A Package is a package with benchmarks.
type Package struct {
	ImportPath string
	Dir        string
	Funcs      []Func
	Side       *Side
	Toolchain  *Toolchain
	// FilesWithoutBenchmarks are the names of its other test files.
	FilesWithoutBenchmarks []string

	Compiled bool
	Broken   *Broken // why it could not be, or nil
	Binary   string  // as go test builds it
	Link     *Link   // nil if go did not show how it links

	externalTests []string
	listing       sync.Mutex // guards builtFrom
	builtFrom     []listed
}

// Folder returns p's folder as seen from the root of the repository.
func (p *Package) Folder() string {
	rel, _ := tree.Below(p.Side.Root, p.Dir)
	return rel
}

// Place is where go test would run p's benchmarks.
func (p *Package) Place() proc.Place {
	place := p.Side.Place.In(p.Dir)
	return place.With("PATH=" + filepath.Join(p.Toolchain.settings["GOROOT"], "bin") + string(filepath.ListSeparator) + place.Getenv("PATH"))
}

// Compile builds Binary, and keeps what is needed to link it again. If the code is at fault, it sets Broken and returns no error.
func (p *Package) Compile(ctx context.Context) error {
	if err := p.copyEmbedded(ctx); err != nil {
		return err
	}
	err := p.compile(ctx)
	if broken, ok := errors.AsType[*Broken](err); ok {
		p.Broken = broken
		return nil
	}
	return err
}

func (p *Package) compile(ctx context.Context) error {
	return p.Side.retryWithIgnored(ctx, func() error {
		var trace bytes.Buffer
		t := p.Toolchain
		cmd := t.cmd(ctx, "test", p.testFlags(p.Binary, "-x", "-work")...)
		cmd.Stderr = &trace
		if err := proc.Run(cmd); err != nil {
			_, plainErr := t.run(ctx, "test", p.testFlags(p.Binary)...) // the same message without the trace
			p.Compiled = plainErr == nil
			return plainErr
		}
		p.Compiled, p.Link = true, t.linkIn(trace.String())
		return nil
	})
}

func (p *Package) testFlags(binary string, more ...string) []string {
	flags := append([]string{"-c", "-vet=off", "-o", binary}, more...)
	if !strings.Contains(p.Toolchain.settings["GOFLAGS"], "-ldflags") {
		flags = append(flags, "-ldflags=-w") // DWARF takes a third of the linker's time
	}
	return append(flags, p.ImportPath)
}

// dependencies lists all that p's test binary is built from, but for the standard library.
func (p *Package) dependencies(ctx context.Context) ([]listed, error) {
	p.listing.Lock()
	defer p.listing.Unlock()
	if p.builtFrom != nil {
		return p.builtFrom, nil
	}
	all, err := p.Toolchain.list(ctx, "-deps", "-test", p.ImportPath)
	all = slices.DeleteFunc(all, func(l listed) bool { return l.Standard || l.Dir == "" })
	if err == nil && p.Compiled { // before that, ignored files may yet be added
		p.builtFrom = all
	}
	return all, err
}

// Embedded returns the files that p's test binary embeds from the copy, by the import path of the package that does.
func (p *Package) Embedded(ctx context.Context) (map[string][]string, error) {
	packages, err := p.dependencies(ctx)
	files := map[string][]string{}
	for _, l := range packages {
		importPath, _, _ := strings.Cut(l.ImportPath, " ")
		for _, name := range l.EmbedFiles {
			if file, ours := tree.Below(p.Side.Root, filepath.Join(l.Dir, name)); ours {
				files[importPath] = append(files[importPath], file)
			}
		}
	}
	return files, err
}

// copyEmbedded copies the large ignored files that p embeds, as go builds without them and reports nothing.
func (p *Package) copyEmbedded(ctx context.Context) error {
	if len(p.Side.LeftOut()) == 0 {
		return nil
	}
	packages, _ := p.dependencies(ctx) // building says what is wrong
	var patterns []string
	for _, l := range packages {
		for _, pattern := range l.EmbedPatterns {
			patterns = append(patterns, filepath.Join(l.Dir, strings.TrimPrefix(pattern, "all:")))
		}
	}
	_, err := p.Side.CopyMatching(ctx, func(path string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool { return overlap(pattern, path) })
	})
	return err
}

// overlap reports whether path is, holds or lies in something that pattern matches.
func overlap(pattern, path string) bool {
	patterns, names := strings.Split(pattern, string(filepath.Separator)), strings.Split(path, string(filepath.Separator))
	for i := range min(len(patterns), len(names)) {
		if ok, _ := filepath.Match(patterns[i], names[i]); !ok && patterns[i] != names[i] {
			return false
		}
	}
	return true
}

// Unversioned names what p is built from that is not in git: ignored files, and
// modules and workspaces outside the repository. Every side gets the same.
func (p *Package) Unversioned(ctx context.Context) (names []string, err error) {
	packages, err := p.dependencies(ctx)
	if err != nil {
		return nil, errors.Join(p.Side.broken(err.Error()), ctx.Err())
	}
	paths := []string{p.Toolchain.settings["GOWORK"], p.Toolchain.settings["GOMOD"]}
	for _, l := range packages {
		if tree.Contains(p.Side.Root, l.Dir) {
			for _, file := range slices.Concat(l.GoFiles, l.CgoFiles, l.CFiles, l.CXXFiles, l.HFiles, l.SFiles, l.SysoFiles, l.EmbedFiles) {
				paths = append(paths, filepath.Join(l.Dir, file))
			}
		} else if !p.Toolchain.isDownloaded(l.Dir) && l.Module != nil {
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
