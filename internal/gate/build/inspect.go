package build

import (
	"bytes"
	"context"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/tree"
	"github.com/boardbench/boardbench/internal/sys/proc"
)

// SourceDirs maps the import path of each non-standard package in p's test binary to its directory.
func (p *Package) SourceDirs(ctx context.Context) (map[string]string, error) {
	packages, err := p.dependencies(ctx)
	dirs := map[string]string{}
	for _, l := range packages {
		if importPath := l.plainImportPath(); importPath != p.ImportPath+".test" {
			dirs[importPath] = l.Dir
		}
	}
	return dirs, err
}

// CompileWithCoverage builds a test binary with coverage counters in packages, a result of SourceDirs.
func (p *Package) CompileWithCoverage(ctx context.Context, packages map[string]string) (binary string, err error) {
	covered := slices.Sorted(maps.Keys(packages))
	covered = slices.DeleteFunc(covered, func(path string) bool { return path == p.ImportPath+"_test" })
	binary = p.Binary + ".counting.exe"
	flags := p.testFlags(binary, "-covermode=atomic", "-coverpkg="+strings.Join(covered, ","))
	_, err = p.Toolchain.run(ctx, "test", flags...)
	return binary, err
}

// A Diagnostic is one line of the compiler's optimisation output.
type Diagnostic struct {
	File string
	Line int
	Text string
}

var (
	diagnosticLine = regexp.MustCompile(`(?m)^(\S.*\.go):(\d+):\d+: (\S.*)$`)
	userGCFlags    = regexp.MustCompile(`(?:^|\s)--?gcflags=(?:all=)?(-\S+)|['"]--?gcflags=(?:all=)?(-[^'"]+)`)
)

// Diagnostics returns the diagnostics on inlining, escapes and bounds checks in some of p's SourceDirs.
func (p *Package) Diagnostics(ctx context.Context, importPaths []string) (diagnostics []Diagnostic, err error) {
	t := p.Toolchain
	flags := "-m=2 -d=ssa/check_bce"
	if m := userGCFlags.FindStringSubmatch(t.settings["GOFLAGS"]); m != nil {
		flags += " " + m[1] + m[2]
	}
	var gcflags []string
	for _, path := range importPaths {
		if path == p.ImportPath+"_test" {
			path = p.ImportPath // external tests are compiled with the package's flags
		}
		gcflags = append(gcflags, "-gcflags="+path+"="+flags)
	}
	var output bytes.Buffer
	cmd := t.cmd(ctx, "test", p.testFlags(os.DevNull, gcflags...)...)
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := proc.Run(cmd); err != nil {
		return nil, err
	}
	seen := map[string]bool{} // a package may be compiled twice, with its tests and without
	for _, m := range diagnosticLine.FindAllStringSubmatch(output.String(), -1) {
		if line, err := strconv.Atoi(m[2]); err == nil && !seen[m[0]] {
			seen[m[0]] = true
			diagnostics = append(diagnostics, Diagnostic{File: tree.Abs(t.execEnv.Dir, m[1]), Line: line, Text: m[3]})
		}
	}
	return diagnostics, nil
}
