package reach

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/git"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/tree"
	"github.com/boardbench/boardbench/internal/testenv"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// link builds a module's test binary, as compare does.
func link(t *testing.T, files string) *build.Package {
	t.Helper()
	testenv.Need(t, "go", "git", "bash")
	root := tree.Resolve(t.TempDir())
	testenv.WriteArchive(t, root, files)
	testenv.Shell(t, root, "git init -q")
	source, err := tree.NewSource(t.Context(), git.Repo{Root: root})
	check(t, err)
	t.Cleanup(func() { check(t, source.Close()) })
	side := new(build.Side)
	side.Copy, err = source.Copy(t.Context(), tree.WorkingTree, 0, nil)
	check(t, err)
	check(t, side.Find(t.Context(), ".", false))
	check(t, side.Packages[0].Compile(t.Context()))
	return side.Packages[0]
}

func TestUnloggedReaders(t *testing.T) {
	t.Parallel()
	// The dependency lies outside the copy, as one in the module cache does.
	dep := t.TempDir()
	testenv.WriteArchive(t, dep, `-- go.mod --
module dep
-- dep.go --
package dep
import "syscall"
//go:noinline
func Open() { syscall.Open("db", 0, 0) }
`)
	p := link(t, `-- go.mod --
module m
go 1.24
require dep v0.0.0
replace dep => "`+filepath.ToSlash(dep)+`"
-- m.go --
package m
import ("dep"; "os"; "syscall"; "unsafe")

var read = syscall.Read

//go:linkname cgocall runtime.cgocall
func cgocall(function, argument unsafe.Pointer) int32

func Direct()     { syscall.Close(0) }
func Variable()   { read(0, nil) }
func C()          { cgocall(nil, nil) }
func Dependency() { dep.Open() }
func Logged()     { os.ReadFile("db") }
-- m_test.go --
package m
import "testing"
func BenchmarkA(*testing.B) {}
`)
	const programs = "syscall.Exec syscall.forkExec"
	for file, want := range map[string]string{
		"":            "",
		"m.go":        programs,
		"go.sum":      programs,
		"README.md":   programs,
		"testdata/db": "dep.Open m.C m.Direct m.Variable " + programs,
	} {
		c := &Change{Files: strings.Fields(file)}
		readers, err := c.unloggedReaders(t.Context(), p)
		if err != nil || setString(readers) != want {
			t.Errorf("if %q differs: %q, %v; want %q", file, setString(readers), err, want)
		}
	}
}

func TestKindsOfFile(t *testing.T) {
	for want, paths := range map[string]string{
		"source": "a.go go.mod sub/go.sum go.work go.work.sum docs/example.go README.go",
		"document": "a.md sub/a.rst a.adoc LICENSE README sub/CHANGELOG.txt " +
			"docs docs/a.png doc/a/b .github/workflows/ci.yml",
		"data": "a.json cargo.mod testdata testdata/a.md sub/testdata/a.go testdata/go.mod " +
			"docs/testdata/a corpus/docs/a docset/a",
	} {
		for path := range strings.FieldsSeq(paths) {
			path = filepath.FromSlash(path)
			kinds := map[string]bool{"source": IsSource(path), "document": IsDocument(path), "data": isData(path)}
			if got := setString(kinds); got != want {
				t.Errorf("%s is %s, want %s", path, got, want)
			}
		}
	}
}

func TestOpenedFiles(t *testing.T) {
	root := t.TempDir()
	for _, test := range []struct {
		differs, opened string
		long, read      bool
	}{
		{"a.go", "input.txt", false, false},
		{"go.mod", "input.txt", false, false},
		{"go.mod", "go.mod", false, true},
		{"README.md", "input.txt", false, false},
		{"README.md", "../outside.md", false, false},
		{"README.md", "other.md", true, false},
		{"README.md", "README.md", true, true},
		{"docs/a.md", "docs", false, true},
		{"input.txt", "other.json", true, false},
	} {
		c := &Change{Root: root, Files: []string{filepath.FromSlash(test.differs)}}
		run := probe.Activity{Files: []probe.Access{{Path: filepath.Join(root, test.opened), Opened: true}}}
		_, files := c.ReachedBy(run)
		read := slices.Equal(files, []string{test.differs})
		long := c.NeedsLongRuns(run.Files)
		if long != test.long || read != test.read {
			t.Errorf("%+v: NeedsLongRuns is %t, and it is read: %t", test, long, read)
		}
	}
}

func TestNeedsWatchingUnlessOnlySourceDiffers(t *testing.T) {
	for file, want := range map[string]bool{"a.go": false, "go.sum": false, "README.md": true, "input.txt": true} {
		c := &Change{Files: []string{file}}
		if got := c.NeedsWatching(); got != want {
			t.Errorf("%s: NeedsWatching is %t", file, got)
		}
	}
}
