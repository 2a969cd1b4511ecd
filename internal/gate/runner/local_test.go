package runner

import (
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
	"os/exec"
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

func BenchmarkRoute(b *testing.B) {
	for _, path := range []string{"/users", "/users/42", "xBenchmarkRoute/y"} {
		b.Run(path, func(b *testing.B) { print(b.Name(), ":") })
	}
}

func BenchmarkFails(b *testing.B) {
	b.Run("a", func(b *testing.B) { b.Fatal("first cause") })
	b.Run("b", func(b *testing.B) { b.Skip("no database") })
	b.Run("c", func(b *testing.B) { b.Error("second cause") })
}

type slowToPrint struct{}

func (slowToPrint) Error() string { time.Sleep(200 * time.Millisecond); return "the cause" }

func BenchmarkPanics(*testing.B) { panic(slowToPrint{}) }

func BenchmarkUntil(*testing.B) {
	for began := time.Now(); time.Since(began) < 300*time.Millisecond; {
	}
}

func BenchmarkStarts(*testing.B) {
	for range 200 {
		exec.Command("true").Run()
	}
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
	source, err := tree.NewSource(t.Context(), repo)
	check(err)
	t.Cleanup(func() { check(source.Close()) })
	l = &Local{Timeout: time.Minute, UsersDir: "/home/a user"}
	l.Bench, err = benchfile.ParsePattern(".")
	check(err)
	for s, commit := range []string{"HEAD", tree.WorkingTree} {
		l.Copies[s], err = source.Copy(t.Context(), commit, s, nil)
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

// A binaries is both versions of module, built once for all the checks.
type binaries struct {
	*Local
	packages [2]*build.Package
	change   *reach.Change
}

func TestARealBinary(t *testing.T) {
	testenv.Need(t, "go", "git", "bash")
	if runtime.GOOS != "linux" {
		t.Skip("it builds the probe, which needs Linux")
	}
	l, packages := compiled(t)
	b := binaries{l, packages, reach.Between(t.Context(), packages[side.Old], packages[side.New], nil)}
	t.Run("a trap is logged for each row that hits it, and the run goes on", b.trapsAreLogged)
	t.Run("a name holds the user's path", b.pathsAreTheUsers)
	t.Run("writes that other runs can see", b.writesAreSeen)
	t.Run("only the rows that are asked for run", b.selectionIsExact)
	t.Run("each failure and skip has its own cause", b.causesAreKept)
	t.Run("a panic in the last benchmark is no pass", b.panicsFail)
	t.Run("a sliced pair is not timed while it is stopped", b.stopsAreNotTimed)
	t.Run("a pair is timed by the CPU clock", b.sleepIsNotTimed)
}

func (b binaries) watch(t *testing.T, show func(probe.Activity) bool, name string) (Report, string) {
	t.Helper()
	job := Job{Package: b.packages[side.New], Names: []string{name}, Length: Length{N: 1}, Probe: probe.Request{Mode: probe.Watch, Traps: b.change.Traps}}
	report, err := b.Run(t.Context(), job)
	if err != nil || !report.Watched {
		t.Fatalf("got %v, watched %t", err, report.Watched)
	}
	return report, benchmarksWith(report, show)
}

func (b binaries) trapsAreLogged(t *testing.T) {
	report, hits := b.watch(t, func(a probe.Activity) bool { return a.Trap == "m.changed" }, "BenchmarkTraps")
	if hits != "[Traps/first][Traps/again][Traps]" || len(report.Results) != 3 {
		t.Errorf("got %s and %v", hits, report.Results)
	}
}

func (b binaries) pathsAreTheUsers(t *testing.T) {
	const want = "BenchmarkPath//home/a_user"
	for _, name := range []string{"BenchmarkPath", want} {
		if report, _ := b.watch(t, func(probe.Activity) bool { return false }, name); len(report.Results) != 1 || report.Results[0].Name != want {
			t.Errorf("%s gives %v", name, report.Results)
		}
	}
}

func (b binaries) writesAreSeen(t *testing.T) {
	for name, want := range map[string]string{"Reads": "", "Temporary": "", "Writes": "[Writes]", "Raw": "[]"} {
		time.Sleep(20 * time.Millisecond) // past the stamp of the write before
		if _, got := b.watch(t, func(a probe.Activity) bool { return a.Wrote }, "Benchmark"+name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
	if !tree.Exists(filepath.Join(b.packages[side.New].Side.TempDirs(0)[0], "log")) {
		t.Error("the temporary file is not in its CPU's folder")
	}
}

func (b binaries) selectionIsExact(t *testing.T) {
	const users, one, odd = "Route//users", "Route//users/42", "Route/xBenchmarkRoute/y"
	for _, name := range []string{"Route", users, one, odd} {
		report, ran := b.watch(t, func(a probe.Activity) bool { return strings.Contains(a.Benchmark, "/") }, "Benchmark"+name)
		if _, ok := report.Result("Benchmark" + name); name != "Route" && (!ok || ran != "["+name+"]") {
			t.Errorf("%s ran %s, and gave %v", name, ran, report.Results)
		}
	}
	report, err := b.Run(t.Context(), Job{Package: b.packages[side.New], Names: []string{"Benchmark" + one, "Benchmark" + users}, Length: Length{N: 1}})
	if err != nil || len(report.Results) != 2 {
		t.Errorf("got %v, %v", report.Results, err)
	}
}

func (b binaries) causesAreKept(t *testing.T) {
	job := Job{Package: b.packages[side.New], Names: []string{"BenchmarkFails"}, Length: Length{N: 1}}
	report, _ := b.Run(t.Context(), job)
	if f := report.Failures; len(f) != 3 || !strings.HasSuffix(f[0].Message, "first cause") || !strings.HasSuffix(f[1].Message, "second cause") {
		t.Errorf("got %v", f)
	}
	job.Omit, job.Flags = []string{"BenchmarkFails/a", "BenchmarkFails/c"}, []string{Verbose}
	if report, err := b.Run(t.Context(), job); err != nil || report.Skips["BenchmarkFails/b"] != "no database" {
		t.Errorf("got %v, %v", report.Skips, err)
	}
}

func (b binaries) panicsFail(t *testing.T) {
	_, err := b.Run(t.Context(), Job{Package: b.packages[side.New], Names: []string{"BenchmarkPanics"}, Length: Length{N: 1}})
	if !Failed(err) || !strings.Contains(err.Error(), "panic: the cause") {
		t.Errorf("got %v", err)
	}
}

func (b binaries) stopsAreNotTimed(t *testing.T) {
	var jobs [2]Job
	for s, p := range b.packages {
		jobs[s] = Job{Package: p, Names: []string{"BenchmarkUntil", "BenchmarkStarts"}, Timeout: 10 * time.Second, Length: Length{N: 1}, Probe: probe.Request{Mode: probe.Sliced, PeerTimeout: time.Minute}}
	}
	reports, err := b.RunPaired(t.Context(), jobs)
	if err != nil {
		t.Fatal(err)
	}
	// Their turns cannot overlap, however busy the machine is.
	if both, elapsed := reports[0].Results[0].Ns()+reports[1].Results[0].Ns(), max(reports[0].Elapsed, reports[1].Elapsed); both > float64(elapsed) {
		t.Errorf("they were timed for %v of %v", time.Duration(both), elapsed)
	}
}

func (b binaries) sleepIsNotTimed(t *testing.T) {
	var jobs [2]Job
	for s, p := range b.packages {
		jobs[s] = Job{Package: p, Names: []string{"BenchmarkSleeps"}, Length: Length{N: 1}, CPU: AllCPUs()[0], Probe: probe.Request{Mode: probe.Paired, PeerTimeout: time.Second}}
	}
	reports, err := b.RunPaired(t.Context(), jobs)
	if result, ok := reports[side.New].Result("BenchmarkSleeps"); err != nil || !ok || result.Ns() >= float64(200*time.Millisecond) {
		t.Errorf("got %v, %v", result, err)
	}
}

func benchmarksWith(report Report, show func(probe.Activity) bool) (shown string) {
	for _, a := range report.Activities {
		if show(a) {
			shown += "[" + strings.TrimPrefix(a.Benchmark, "Benchmark") + "]"
		}
	}
	return shown
}
