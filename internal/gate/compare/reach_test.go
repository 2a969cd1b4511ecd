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

// inMatch calls check with the rows of the working tree in dir against HEAD, before any is sampled.
func inMatch(t *testing.T, dir, pkg, bench string, check func(*Match)) {
	t.Helper()
	o := Options{Dir: dir, Old: "HEAD", Packages: []string{pkg}, Bench: bench, Benchtime: 3 * time.Millisecond, Timeout: time.Minute, Budget: time.Hour, Progress: func(float64, string) {}}
	if err := Within(t.Context(), o, func(ctx context.Context, s *Session) error {
		m, err := s.prepare(ctx)
		if err == nil {
			check(m)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
}

func touched(m *Match) (names []string) {
	for _, r := range m.Plans {
		if r.Status == plan.Touched {
			names = append(names, r.Name)
		}
	}
	return names
}

func reachModule(t *testing.T) string {
	dir := t.TempDir()
	testenv.Lay(t, dir, testenv.Read(t, "testdata/reach.txtar"))
	testenv.Shell(t, dir, testenv.Commit)
	return dir
}

func TestEveryKindOfChangeIsReached(t *testing.T) {
	if testenv.Slow(t, "go", "git", "bash", "cc"); runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the module has assembly for linux/amd64")
	}
	const all = "all"
	// Process starts a program and C calls C, which might read any file.
	for kind, test := range map[string]struct{ file, from, to, want string }{
		"comments":                   {"m.go", "package m\n", "// Moves\n// every line.\npackage m\n", "Process"},
		"a document":                 {"README.md", "words", "other words", "Process"},
		"a comment in go.mod":        {"go.mod", "go 1.24", "go 1.24 // or later", "Process"},
		"a new import":               {"m_test.go", `"os/exec"`, `"os/exec"; _ "container/list"`, "Process"},
		"a new test":                 {"m_test.go", "func BenchmarkPlain", "func TestNew(*testing.T) { plain(7) }\n\nfunc BenchmarkPlain", "Process"},
		"a function":                 {"m.go", "n * 3", "n * 5", "Plain Process"},
		"an inlined function":        {"m.go", "n + 11", "n + 12", "Inlined Process"},
		"a constant":                 {"m.go", "rounds = 10", "rounds = 20", "Constant Process"},
		"a table":                    {"m.go", "{1, 2, 3}", "{1, 2, 4}", "Table Process"},
		"a literal in a table":       {"m.go", `"short"`, `"shirt"`, "Nested Process"},
		"a table of functions":       {"m.go", "{quick}", "{slow}", "Dispatch Process"},
		"a function in a table":      {"m.go", "return 41", "return 42", "Dispatch Process"},
		"a type's size":              {"m.go", "[16]int", "[64]int", "Type Process"},
		"a struct tag":               {"m.go", `json:"a"`, `json:"b"`, "Reflect Process"},
		"a method":                   {"m.go", "return 17", "return 18", "Interface Process"},
		"a lost method":              {"m.go", "func (shape) Quick", "func (shape) quick", "Interface Process"},
		"a generic function":         {"m.go", "x + x", "x * x", "Generic Process"},
		"a closure":                  {"m.go", "n ^ 9", "n ^ 8", "Closure Process"},
		"another goroutine":          {"m.go", "done <- 1", "done <- 2", "Goroutine Process"},
		"a branch not yet taken":     {"m.go", "n * 23", "n * 29", "Rare Process"},
		"a later op":                 {"m.go", "return 51", "return 52", "Later Process"},
		"assembly":                   {"asm/a_amd64.s", "$7", "$8", "Assembly C Process"},
		"data in assembly":           {"asm/a_amd64.s", "$99", "$98", "Assembly C Process"},
		"a dependency":               {"dep/dep.go", "n - 1", "n - 2", "Dependency Process"},
		"an embedded file":           {"assets/embedded.txt", "one", "two", "Embedded C Process"},
		"test data":                  {"testdata/read/input", "one", "two", "File C Process"},
		"data that a later op reads": {"testdata/read/later", "one", "two", "File C Process"},
		"data that nothing reads":    {"testdata/read/other", "one", "two", "C Process"},
		"a new file":                 {"testdata/flag/on", "", "yes", "Stat C Process"},
		"data read at start":         {"testdata/start/input", "one", "two", all},
		"C":                          {"c/c.go", "n + 1", "n + 2", all},
		"a variable's value":         {"m.go", `Repeat("x", 3)`, `Repeat("x", 4)`, all},
		"a lost initialiser":         {"dep/dep.go", "func init()", "func unused()", all},
		"a new initialiser":          {"asm/a.go", "func Add", "func init() { println() }\n\nfunc Add", all},
		"the default GODEBUG":        {"m_test.go", "package m\n", "//go:debug panicnil=1\npackage m\n", all},
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			dir, text := reachModule(t), test.to
			if test.from != "" {
				before := testenv.Read(t, filepath.Join(dir, test.file))
				if text = strings.Replace(before, test.from, test.to, 1); text == before {
					t.Fatalf("%s has no %q", test.file, test.from)
				}
			}
			testenv.Write(t, dir, test.file, text)
			inMatch(t, dir, ".", ".", func(m *Match) {
				got := strings.Join(touched(m), " ")
				if m.Header.Family == len(m.Plans) {
					got = all
				}
				if got != test.want {
					t.Errorf("touched: %s; want %s", got, test.want)
				}
			})
		})
	}
}

func TestOrdersDiffer(t *testing.T) {
	if testenv.Need(t, "go", "git", "bash"); runtime.GOOS != "linux" {
		t.Skip("it reads ELF")
	}
	dir := t.TempDir()
	testenv.Lay(t, dir, "-- go.mod --\nmodule m\n-- m_test.go --\npackage m\nimport \"testing\"\nfunc BenchmarkA(*testing.B) {}")
	testenv.Shell(t, dir, testenv.Commit)
	inMatch(t, dir, ".", ".", func(m *Match) {
		var entries []uint64
		for _, seed := range []int32{1, 2, 1} {
			binary := filepath.Join(t.TempDir(), "binary")
			if err := m.current.Packages[0].Shuffle(t.Context(), seed, binary); err != nil {
				t.Fatal(err)
			}
			file, err := elf.Open(binary)
			if err != nil {
				t.Fatal(err)
			}
			entries = append(entries, file.Entry)
			file.Close()
		}
		if entries[0] == entries[1] || entries[0] != entries[2] {
			t.Errorf("with the seeds 1, 2 and 1, the program starts at %x", entries)
		}
	})
}
