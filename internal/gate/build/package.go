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
	BuildErr *Error // why it does not compile, or nil
	Binary   string // as go test builds it
	Link     *Link  // nil if the output of go -x had no recognisable linker command

	externalTests []string // the files of the _test package

	mu   sync.Mutex      // guards deps
	deps []listedPackage // caches the result of dependencies
}

// RelDir returns p's directory relative to the root of the repository.
func (p *Package) RelDir() string {
	rel, _ := tree.Below(p.Side.Root, p.Dir)
	return rel
}

// ExecEnv is the directory and environment in which go test would run p's benchmarks.
func (p *Package) ExecEnv() proc.ExecEnv {
	execEnv := p.Side.ExecEnv.In(p.Dir)
	goBin := filepath.Join(p.Toolchain.settings["GOROOT"], "bin")
	return execEnv.With("PATH=" + goBin + string(filepath.ListSeparator) + execEnv.Getenv("PATH"))
}

// Compile builds Binary, and keeps what is needed to link it again. If the code
// does not compile, it sets [Package.BuildErr] and returns nil.
func (p *Package) Compile(ctx context.Context) error {
	if err := p.copyEmbedded(ctx); err != nil {
		return err
	}
	err := p.compile(ctx)
	if broken, ok := errors.AsType[*Error](err); ok {
		p.BuildErr = broken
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
			// Build again to get the error message without the trace.
			_, plainErr := t.run(ctx, "test", p.testFlags(p.Binary)...)
			p.Compiled = plainErr == nil
			return plainErr
		}
		p.Compiled = true
		p.Link = t.parseLink(trace.String())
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

// dependencies lists the non-standard packages in p's test binary.
func (p *Package) dependencies(ctx context.Context) ([]listedPackage, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.deps != nil {
		return p.deps, nil
	}
	all, err := p.Toolchain.list(ctx, "-deps", "-test", p.ImportPath)
	all = slices.DeleteFunc(all, func(l listedPackage) bool { return l.Standard || l.Dir == "" })
	if err == nil && p.Compiled { // until then, ignored files may still be copied in
		p.deps = all
	}
	return all, err
}

// Embedded returns the files of the copy that p's test binary embeds, by the embedding package's import path.
func (p *Package) Embedded(ctx context.Context) (map[string][]string, error) {
	packages, err := p.dependencies(ctx)
	files := map[string][]string{}
	for _, l := range packages {
		importPath := l.plainImportPath()
		for _, name := range l.EmbedFiles {
			if file, inCopy := tree.Below(p.Side.Root, filepath.Join(l.Dir, name)); inCopy {
				files[importPath] = append(files[importPath], file)
			}
		}
	}
	return files, err
}

// copyEmbedded copies the large ignored files that p embeds. go would silently build without them.
func (p *Package) copyEmbedded(ctx context.Context) error {
	if len(p.Side.Deferred()) == 0 {
		return nil
	}
	packages, _ := p.dependencies(ctx) // the build reports any error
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

// overlap reports whether path is, contains or is inside something that pattern matches.
func overlap(pattern, path string) bool {
	patterns := strings.Split(pattern, string(filepath.Separator))
	names := strings.Split(path, string(filepath.Separator))
	for i := range min(len(patterns), len(names)) {
		if ok, _ := filepath.Match(patterns[i], names[i]); !ok && patterns[i] != names[i] {
			return false
		}
	}
	return true
}
