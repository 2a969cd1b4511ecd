package runner

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/git"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/reach"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/tree"
	"github.com/boardbench/boardbench/internal/sys/proc"
	"github.com/boardbench/boardbench/internal/testenv"
)

const module = `-- go.mod --
module m
go 1.24
-- log --
-- m_test.go --
package m

import (
	"os"
	"syscall"
	"testing"
	"time"
)

func changed() int { return 1 }

var call = changed

func BenchmarkTraps(b *testing.B) {
	b.Run("first", func(*testing.B) { call(); call() })
	b.Run("spare", func(*testing.B) {})
	b.Run("again", func(*testing.B) { call() })
	b.Run("skips", func(b *testing.B) { b.Skip() })
	call()
}

func BenchmarkPath(b *testing.B) {
	dir, _ := os.Getwd()
	b.Run(dir, func(*testing.B) {})
}

func BenchmarkReads(*testing.B)     { os.ReadFile("log") }
func BenchmarkTemporary(*testing.B) { os.WriteFile(os.TempDir()+"/log", nil, 0o666) }
func BenchmarkWrites(*testing.B)    { os.WriteFile("log", nil, 0o666) }
func BenchmarkRaw(*testing.B)       { syscall.Mkdir("made", 0o777); syscall.Rmdir("made") }
func BenchmarkSleeps(*testing.B)    { time.Sleep(200 * time.Millisecond) }
`

// compiled returns a runner for two versions of module, whose function changed differs.
func compiled(t *testing.T) (l *Local, packages [2]*build.Package) {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir := t.TempDir()
	testenv.Lay(t, dir, module)
	testenv.Shell(t, dir, testenv.Commit+"; sed -i 's/return 1/return 2/' m_test.go")
	repo, err := git.Open(t.Context(), dir)
	check(err)
	source, err := tree.NewSource(t.Context(), repo, proc.Scratch(t.TempDir()))
	check(err)
	l = &Local{Timeout: time.Minute, UsersDir: "/home/a user"}
	l.Bench, err = benchfile.ParsePattern(".")
	check(err)
	for s, commit := range []string{"HEAD", tree.WorkingTree} {
		l.Copies[s], err = source.Copy(t.Context(), commit, fmt.Sprint("copy", s), nil)
		check(err)
		_, err = l.Copies[s].Contents()
		check(err)
		version := &build.Side{Copy: l.Copies[s]}
		check(version.Find(t.Context(), ".", false))
		packages[s] = version.Packages[0]
		check(packages[s].Compile(t.Context()))
	}
	return l, packages
}

func TestARealBinary(t *testing.T) {
	testenv.Need(t, "go", "git", "bash")
	if runtime.GOOS != "linux" || testing.Short() {
		t.Skip("it builds the probe, which needs Linux")
	}
	l, packages := compiled(t)
	change := reach.Between(t.Context(), packages[side.Old], packages[side.New], nil)
	watch := func(t *testing.T, show func(probe.Activity) bool, name string) (Report, string) {
		t.Helper()
		job := Job{Package: packages[side.New], Names: []string{name}, Length: Length{N: 1}, Probe: probe.Request{Mode: probe.Watch, Traps: change.Traps}}
		report, err := l.Run(t.Context(), job)
		if err != nil || !report.Watched {
			t.Fatalf("got %v, watched %t", err, report.Watched)
		}
		return report, benchmarksWith(report, show)
	}

	t.Run("a trap is logged for each row that hits it, and the run goes on", func(t *testing.T) {
		report, hits := watch(t, func(a probe.Activity) bool { return a.Trap == "m.changed" }, "BenchmarkTraps")
		if hits != "[Traps/first][Traps/again][Traps]" || len(report.Results) != 3 {
			t.Errorf("got %s and %v", hits, report.Results)
		}
	})
	t.Run("a name holds the user's path", func(t *testing.T) {
		const want = "BenchmarkPath//home/a_user"
		for _, name := range []string{"BenchmarkPath", want} {
			if report, _ := watch(t, func(probe.Activity) bool { return false }, name); len(report.Results) != 1 || report.Results[0].Name != want {
				t.Errorf("%s gives %v", name, report.Results)
			}
		}
	})
	t.Run("writes that other runs can see", func(t *testing.T) {
		for name, want := range map[string]string{"Reads": "", "Temporary": "", "Writes": "[Writes]", "Raw": "[]"} {
			time.Sleep(20 * time.Millisecond) // past the stamp of the write before
			if _, got := watch(t, func(a probe.Activity) bool { return a.Wrote }, "Benchmark"+name); got != want {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
		if !tree.Exists(filepath.Join(Job{Package: packages[side.New]}.tempDir(), "log")) {
			t.Error("the temporary file is not in its CPU's folder")
		}
	})
	t.Run("a pair is timed by the CPU clock", func(t *testing.T) {
		var jobs [2]Job
		for s, p := range packages {
			jobs[s] = Job{Package: p, Names: []string{"BenchmarkSleeps"}, Length: Length{N: 1}, CPU: AllCPUs()[0], Probe: probe.Request{Mode: probe.Paired, PeerTimeout: time.Second}}
		}
		reports, err := l.RunPaired(t.Context(), jobs)
		if result, ok := reports[side.New].Result("BenchmarkSleeps"); err != nil || !ok || result.Ns() >= float64(200*time.Millisecond) {
			t.Errorf("got %v, %v", result, err)
		}
	})
}

func benchmarksWith(report Report, show func(probe.Activity) bool) (shown string) {
	for _, a := range report.Activities {
		if show(a) {
			shown += "[" + strings.TrimPrefix(a.Benchmark, "Benchmark") + "]"
		}
	}
	return shown
}
