package build

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/gate/git"
	"github.com/boardbench/boardbench/internal/gate/tree"
	"github.com/boardbench/boardbench/internal/sys/proc"
	"github.com/boardbench/boardbench/internal/testenv"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newSide copies a working tree that holds files.
func newSide(t *testing.T, files string) *Side {
	t.Helper()
	testenv.Need(t, "go", "git", "bash")
	root := tree.Resolve(t.TempDir())
	testenv.WriteArchive(t, root, files)
	testenv.Shell(t, root, "git init -q")
	source, err := tree.NewSource(t.Context(), git.Repo{Root: root})
	check(t, err)
	t.Cleanup(func() { check(t, source.Close()) })
	c, err := source.Copy(t.Context(), tree.WorkingTree, 0, nil)
	check(t, err)
	return &Side{Copy: c, Name: "the change"}
}

func TestFindAndCompile(t *testing.T) {
	t.Parallel()
	s := newSide(t, `-- go.mod --
module m
go 1.24
-- .gitignore --
generated.go
-- generated.go --
package m
-- m_test.go --
package m
import "testing"
func BenchmarkA(*testing.B) {}
func Benchmarking() {}
-- plain_test.go --
package m
-- x_test.go --
package m_test
import "testing"
func BenchmarkA(*testing.B) {}
-- none/none.go --
package none
-- nested/go.mod --
module nested
-- nested/n_test.go --
package nested
func BenchmarkN() {}
`)
	check(t, s.Find(t.Context(), "./...", false))
	if len(s.Packages) != 1 || !slices.Equal(s.OtherModules(), []string{"./nested/..."}) {
		t.Fatalf("%d packages, and the other modules %q", len(s.Packages), s.OtherModules())
	}
	p := s.Packages[0]
	if !slices.Equal(p.FilesWithoutBenchmarks, []string{"plain_test.go"}) {
		t.Errorf("files without benchmarks: %q", p.FilesWithoutBenchmarks)
	}
	check(t, RenameDuplicates(p))
	check(t, p.Compile(t.Context()))
	listed, err := proc.Output(p.ExecEnv().Command(t.Context(), p.Binary, "-test.list=."))
	check(t, err)
	if want := "BenchmarkA\nBenchmarkA_external\n"; listed != want {
		t.Errorf("the binary lists %q, want %q", listed, want)
	}
	if len(p.Funcs) != 2 || p.Funcs[1].CompiledName() != "BenchmarkA_external" {
		t.Errorf("Funcs = %v", p.Funcs)
	}
	if p.Link == nil || p.Link.Archives["m"] == "" {
		t.Errorf("the link is %v", p.Link)
	}
	if names, err := p.Unversioned(t.Context()); !slices.Contains(names, "generated.go") {
		t.Errorf("unversioned: %q, %v", names, err)
	}
}

func TestBuildErrorsUseRepositoryPaths(t *testing.T) {
	t.Parallel()
	s := newSide(t, `-- go.mod --
module m
-- m_test.go --
package m
func BenchmarkA( {
-- comment/m_test.go --
package m
/*
func BenchmarkA() {}
-- clause/m_test.go --
pack m
func BenchmarkA() {}
-- other/m.go --
not Go, and without benchmarks
`)
	check(t, s.Find(t.Context(), "./...", false))
	for _, p := range s.Packages {
		check(t, p.Compile(t.Context()))
		if p.BuildErr == nil || !strings.Contains(p.BuildErr.Output, " "+filepath.Join(p.RelDir(), "m_test.go:")) {
			t.Errorf("%s: got %v", p.ImportPath, p.BuildErr)
		}
	}
	if len(s.Packages) != 3 {
		t.Errorf("got %d packages", len(s.Packages))
	}
	if err := s.Find(t.Context(), "./missing", false); !errors.Is(err, ErrNoModule) {
		t.Errorf("a missing folder: %v", err)
	}
	check(t, s.Find(t.Context(), "./missing", true))
}

func TestParseLink(t *testing.T) {
	work := t.TempDir()
	testenv.Write(t, work, "importcfg", "packagefile m=/cache/a b.a\nmodinfo \"\"\n")
	trace := "WORK=" + work + "\n" +
		`GOROOT='/go root' /go/link -o $WORK/a.out -importcfg $WORK/importcfg ` +
		`-buildid=abc -X "main.v=a b" -fipso $WORK/fips.o $WORK/main.a` + "\n"
	l := new(Toolchain).parseLink(trace)
	if l == nil || l.Archives["m"] != "/cache/a b.a" || l.execEnv.Getenv("GOROOT") != "/go root" {
		t.Fatalf("got %+v", l)
	}
	if want := []string{"-X", "main.v=a b", "-fipso", "$WORK/fips.o"}; !slices.Equal(l.Flags, want) {
		t.Errorf("Flags = %q, want %q", l.Flags, want)
	}
	check(t, os.Remove(filepath.Join(work, "importcfg")))
	for _, trace := range []string{trace, ""} {
		if l := new(Toolchain).parseLink(trace); l != nil {
			t.Errorf("got %+v from %q", l, trace)
		}
	}
}

func TestShuffles(t *testing.T) {
	for version, want := range map[string]bool{
		"go1.22.9":             false,
		"go1.22.9 X:rangefunc": false,
		"go1.23.0":             true,
		"devel +abc":           true,
	} {
		p := &Package{Link: new(Link), Toolchain: &Toolchain{Version: version}}
		if got := p.CanShuffle(); got != want {
			t.Errorf("%s: got %t", version, got)
		}
	}
}

func TestOverlap(t *testing.T) {
	for path, want := range map[string]bool{
		"m":                true,
		"m/assets/a.png":   true,
		"m/assets/a.png/b": true,
		"m/assets/a.txt":   false,
		"m/other":          false,
	} {
		if got := overlap(filepath.FromSlash("m/assets/*.png"), filepath.FromSlash(path)); got != want {
			t.Errorf("%s: got %t", path, got)
		}
	}
}
