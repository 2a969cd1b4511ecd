package build

import (
	"bytes"
	"context"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/tree"
	"github.com/boardbench/boardbench/internal/sys/lazy"
	"github.com/boardbench/boardbench/internal/sys/proc"
)

// Sources returns the folder of each package in p's test binary, by import
// path, but for the standard library.
func (p *Package) Sources(ctx context.Context) (map[string]string, error) {
	packages, err := p.dependencies(ctx)
	folders := map[string]string{}
	for _, l := range packages {
		if importPath, _, _ := strings.Cut(l.ImportPath, " "); importPath != p.ImportPath+".test" {
			folders[importPath] = l.Dir
		}
	}
	return folders, err
}

// CompileCounting builds a test binary that counts the statements of these packages.
func (p *Package) CompileCounting(ctx context.Context, packages map[string]string) (binary string, err error) {
	covered := slices.DeleteFunc(slices.Sorted(maps.Keys(packages)), func(path string) bool { return path == p.ImportPath+"_test" })
	binary = p.Binary + ".counting.exe"
	_, err = p.Toolchain.run(ctx, "test", p.testFlags(binary, "-covermode=atomic", "-coverpkg="+strings.Join(covered, ","))...)
	return binary, err
}

// A Remark is a diagnostic of the compiler.
type Remark struct {
	File string
	Line int
	Text string
}

var (
	remarkLine   = lazy.Regexp(`(?m)^(\S.*\.go):(\d+):\d+: (\S.*)$`)
	usersGCFlags = lazy.Regexp(`(?:^|\s)--?gcflags=(?:all=)?(-\S+)|['"]--?gcflags=(?:all=)?(-[^'"]+)`)
)

// Remarks returns the diagnostics on inlining, escapes and bounds checks in some of p's Sources.
func (p *Package) Remarks(ctx context.Context, importPaths []string) (remarks []Remark, err error) {
	t := p.Toolchain
	flags := "-m=2 -d=ssa/check_bce"
	if users := usersGCFlags().FindStringSubmatch(t.settings["GOFLAGS"]); users != nil {
		flags += " " + users[1] + users[2]
	}
	var asked []string
	for _, path := range importPaths {
		if path == p.ImportPath+"_test" {
			path = p.ImportPath // whose flags its tests get
		}
		asked = append(asked, "-gcflags="+path+"="+flags)
	}
	var output bytes.Buffer
	cmd := t.cmd(ctx, "test", p.testFlags(os.DevNull, asked...)...)
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := proc.Run(cmd); err != nil {
		return nil, err
	}
	seen := map[string]bool{} // a package may be compiled twice, with its tests and without
	for _, m := range remarkLine().FindAllStringSubmatch(output.String(), -1) {
		if line, err := strconv.Atoi(m[2]); err == nil && !seen[m[0]] {
			seen[m[0]] = true
			remarks = append(remarks, Remark{tree.Abs(t.place.Dir, m[1]), line, m[3]})
		}
	}
	return remarks, nil
}
