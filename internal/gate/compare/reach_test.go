package compare

import (
	"context"
	"debug/elf"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/testenv"
)

// withExperiment plans a comparison of the working tree in dir with HEAD, and passes it to check without sampling.
func withExperiment(t *testing.T, dir, pkg, bench string, check func(*Experiment)) {
	t.Helper()
	o := Options{
		Dir:       dir,
		Old:       "HEAD",
		Packages:  []string{pkg},
		Bench:     bench,
		Benchtime: 3 * time.Millisecond,
		Timeout:   time.Minute,
		Budget:    time.Hour,
		Progress:  func(float64, string) {},
	}
	_, err := WithSession(t.Context(), o, func(ctx context.Context, s *Session) (*Experiment, error) {
		e, err := s.setUp(ctx)
		if err == nil {
			check(e)
		}
		return e, err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func touchedRows(e *Experiment) []string {
	var names []string
	for _, r := range e.Plans {
		if r.Status == plan.Touched {
			names = append(names, r.Name)
		}
	}
	return names
}

// newRepo commits the files of a txtar archive to a new repository, and returns its folder.
func newRepo(t *testing.T, archive string) string {
	dir := t.TempDir()
	testenv.WriteArchive(t, dir, archive)
	testenv.Shell(t, dir, testenv.CommitScript)
	return dir
}

// editFile replaces the first occurrence of from in a file. If from is empty, it creates the file.
func editFile(t *testing.T, dir, name, from, to string) {
	t.Helper()
	if from == "" {
		testenv.Write(t, dir, name, to)
		return
	}
	text := testenv.Read(t, filepath.Join(dir, name))
	if !strings.Contains(text, from) {
		t.Fatalf("%s has no %q", name, from)
	}
	testenv.Write(t, dir, name, strings.Replace(text, from, to, 1))
}

func TestTouchedRowsForEachKindOfChange(t *testing.T) {
	testenv.Slow(t, "go", "git", "bash", "cc")
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the module has assembly for linux/amd64")
	}
	const all = "all"
	// The row Process starts a program, and the row C calls C code. Both might read any file.
	for kind, test := range map[string]struct{ file, from, to, want string }{
		"comments":            {"m.go", "package m\n", "// Moves\n// every line.\npackage m\n", "Process"},
		"a document":          {"README.md", "words", "other words", "Process"},
		"a comment in go.mod": {"go.mod", "go 1.24", "go 1.24 // or later", "Process"},
		"a new import":        {"m_test.go", `"os/exec"`, `"os/exec"; _ "container/list"`, "Process"},
		"a new test": {
			"m_test.go", "func BenchmarkPlain",
			"func TestNew(*testing.T) { plain(7) }\n\nfunc BenchmarkPlain", "Process",
		},
		"a function":                  {"m.go", "n * 3", "n * 5", "Plain Process"},
		"an inlined function":         {"m.go", "n + 11", "n + 12", "Inlined Process"},
		"a constant":                  {"m.go", "rounds = 10", "rounds = 20", "Constant Process"},
		"a table":                     {"m.go", "{1, 2, 3}", "{1, 2, 4}", "Table Process"},
		"a literal in a table":        {"m.go", `"short"`, `"shirt"`, "Nested Process"},
		"a table of functions":        {"m.go", "{quick}", "{slow}", "Dispatch Process"},
		"a function in a table":       {"m.go", "return 41", "return 42", "Dispatch Process"},
		"a type's size":               {"m.go", "[16]int", "[64]int", "Type Process"},
		"a struct tag":                {"m.go", `json:"a"`, `json:"b"`, "Reflect Process"},
		"a method":                    {"m.go", "return 17", "return 18", "Interface Process"},
		"a removed method":            {"m.go", "func (shape) Quick", "func (shape) quick", "Interface Process"},
		"a generic function":          {"m.go", "x + x", "x * x", "Generic Process"},
		"a closure":                   {"m.go", "n ^ 9", "n ^ 8", "Closure Process"},
		"another goroutine":           {"m.go", "done <- 1", "done <- 2", "Goroutine Process"},
		"a branch not yet taken":      {"m.go", "n * 23", "n * 29", "Rare Process"},
		"a later op":                  {"m.go", "return 51", "return 52", "Later Process"},
		"assembly":                    {"asm/a_amd64.s", "$7", "$8", "Assembly C Process"},
		"data in assembly":            {"asm/a_amd64.s", "$99", "$98", "Assembly C Process"},
		"a dependency":                {"dep/dep.go", "n - 1", "n - 2", "Dependency Process"},
		"an embedded file":            {"assets/embedded.txt", "one", "two", "Embedded C Process"},
		"test data":                   {"testdata/read/input", "one", "two", "File C Process"},
		"data that a later op reads":  {"testdata/read/later", "one", "two", "File C Process"},
		"data that nothing reads":     {"testdata/read/other", "one", "two", "C Process"},
		"a new file":                  {"testdata/flag/on", "", "yes", "Stat C Process"},
		"data read at start":          {"testdata/start/input", "one", "two", all},
		"C":                           {"c/c.go", "n + 1", "n + 2", all},
		"a variable's value":          {"m.go", `Repeat("x", 3)`, `Repeat("x", 4)`, "Computed Process"},
		"a much larger heap":          {"m.go", `Repeat("x", 3)`, `Repeat("x", 3<<20)`, all},
		"a new method":                {"m.go", "func quick", "func (shape) Other() {}\n\nfunc quick", "Process"},
		"a stray file":                {"notes/output.log", "", "text", "Process"},
		"an initialiser with effects": {"dep/dep.go", "{ quick =", "{ go func() {}(); quick =", all},
		"a removed initialiser":       {"dep/dep.go", "func init()", "func unused()", "Process"},
		"a new initialiser":           {"asm/a.go", "func Add", "func init() { println() }\n\nfunc Add", "Process"},
		"the default GODEBUG":         {"m_test.go", "package m\n", "//go:debug panicnil=1\npackage m\n", all},
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			dir := newRepo(t, testenv.Read(t, "testdata/reach.txtar"))
			editFile(t, dir, test.file, test.from, test.to)
			withExperiment(t, dir, ".", ".", func(e *Experiment) {
				got := strings.Join(touchedRows(e), " ")
				if e.Header.Family == len(e.Plans) {
					got = all
				}
				if got != test.want {
					t.Errorf("touched: %s; want %s", got, test.want)
				}
			})
		})
	}
}

func TestSeedDeterminesLinkOrder(t *testing.T) {
	testenv.Need(t, "go", "git", "bash")
	if runtime.GOOS != "linux" {
		t.Skip("it reads ELF")
	}
	dir := newRepo(t, `-- go.mod --
module m
-- m_test.go --
package m
import "testing"
func BenchmarkA(*testing.B) { println("a marker") }`)
	withExperiment(t, dir, ".", ".", func(e *Experiment) {
		var entryPoints []uint64
		var markers []int
		for _, seed := range []int32{1, 2, 1} {
			binary := filepath.Join(t.TempDir(), "binary")
			if err := e.current.Packages[0].LinkShuffled(t.Context(), seed, binary); err != nil {
				t.Fatal(err)
			}
			file, err := elf.Open(binary)
			if err != nil {
				t.Fatal(err)
			}
			entryPoints = append(entryPoints, file.Entry)
			file.Close()
			markers = append(markers, strings.Index(testenv.Read(t, binary), "a marker")%64)
		}
		if (markers[0]+1)%64 != markers[1] || markers[0] != markers[2] {
			t.Errorf("with the seeds 1, 2 and 1, a string is at %d in its cache line", markers)
		}
		if entryPoints[0] == entryPoints[1] || entryPoints[0] != entryPoints[2] {
			t.Errorf("with the seeds 1, 2 and 1, the entry points are %x", entryPoints)
		}
	})
}
