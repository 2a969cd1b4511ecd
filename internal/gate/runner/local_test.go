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
	b.Run("untouched", func(*testing.B) {})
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

// compileModule builds two versions of module that differ in the function "changed", and returns a runner for them.
func compileModule(t *testing.T) (l *Local, packages [2]*build.Package) {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir := t.TempDir()
	testenv.WriteArchive(t, dir, module)
	testenv.Shell(t, dir, testenv.CommitScript+"; sed -i 's/return 1/return 2/' m_test.go")
	repo, err := git.Open(t.Context(), dir)
	check(err)
	source, err := tree.NewSource(t.Context(), repo)
	check(err)
	t.Cleanup(func() { check(source.Close()) })
	l = &Local{Timeout: time.Minute, UserDir: "/home/a user"}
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

// A fixture holds both versions of module, built once for all subtests.
type fixture struct {
	*Local
	packages [2]*build.Package
	change   *reach.Change
}

func TestRealBinary(t *testing.T) {
	testenv.Need(t, "go", "git", "bash")
	if runtime.GOOS != "linux" {
		t.Skip("it builds the probe, which needs Linux")
	}
	l, packages := compileModule(t)
	f := fixture{
		Local:    l,
		packages: packages,
		change:   reach.Between(t.Context(), packages[side.Old], packages[side.New], nil),
	}
	t.Run("a trap is logged for each row that hits it, and the run continues", f.testTraps)
	t.Run("names contain the user's path, not the copy's", f.testPathsInNames)
	t.Run("writes to shared files are detected", f.testSharedWrites)
	t.Run("only the requested rows run", f.testSelection)
	t.Run("each failure and skip has its own cause", f.testCauses)
	t.Run("a panic in the last benchmark is a failure", f.testPanic)
	t.Run("a time-sliced pair is not timed while it is stopped", f.testTimeSlicing)
	t.Run("a pair is timed by the CPU clock", f.testCPUClock)
}

// job returns a job that runs one op of the named benchmarks on side s.
func (f fixture) job(s int, names ...string) Job {
	return Job{Package: f.packages[s], Names: names, Length: Length{N: 1}}
}

// watch runs a benchmark on the new side, with traps.
func (f fixture) watch(t *testing.T, name string) Report {
	t.Helper()
	job := f.job(side.New, name)
	job.Probe = probe.Request{Mode: probe.Watch, Traps: f.change.Traps}
	report, err := f.Run(t.Context(), job)
	if err != nil || !report.Watched {
		t.Fatalf("got %v, watched %t", err, report.Watched)
	}
	return report
}

func (f fixture) testTraps(t *testing.T) {
	report := f.watch(t, "BenchmarkTraps")
	hits := benchmarksWith(report, func(a probe.Activity) bool { return a.Trap == "m.changed" })
	if hits != "[Traps/first][Traps/again][Traps]" || len(report.Results) != 3 {
		t.Errorf("got %s and %v", hits, report.Results)
	}
}

func (f fixture) testPathsInNames(t *testing.T) {
	const want = "BenchmarkPath//home/a_user"
	for _, name := range []string{"BenchmarkPath", want} {
		results := f.watch(t, name).Results
		if len(results) != 1 || results[0].Name != want {
			t.Errorf("%s gives %v", name, results)
		}
	}
}

func (f fixture) testSharedWrites(t *testing.T) {
	for name, want := range map[string]string{"Reads": "", "Temporary": "", "Writes": "[Writes]", "Raw": "[]"} {
		time.Sleep(20 * time.Millisecond) // so that the previous write has an older timestamp
		report := f.watch(t, "Benchmark"+name)
		got := benchmarksWith(report, func(a probe.Activity) bool { return a.Wrote })
		if got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
	tempDir := f.packages[side.New].Side.TempDirs(0)[0]
	if !tree.Exists(filepath.Join(tempDir, "log")) {
		t.Error("the temporary file is not in its CPU's directory")
	}
}

func (f fixture) testSelection(t *testing.T) {
	const prefix, extended, repeated = "Route//users", "Route//users/42", "Route/xBenchmarkRoute/y"
	f.watch(t, "BenchmarkRoute") // so that the runner learns which names are nested
	for _, name := range []string{prefix, extended, repeated} {
		report := f.watch(t, "Benchmark"+name)
		ran := benchmarksWith(report, func(a probe.Activity) bool { return strings.Contains(a.Benchmark, "/") })
		if _, ok := report.Result("Benchmark" + name); !ok || ran != "["+name+"]" {
			t.Errorf("%s ran %s, and gave %v", name, ran, report.Results)
		}
	}
	report, err := f.Run(t.Context(), f.job(side.New, "Benchmark"+extended, "Benchmark"+prefix))
	if err != nil || len(report.Results) != 2 {
		t.Errorf("got %v, %v", report.Results, err)
	}
}

func (f fixture) testCauses(t *testing.T) {
	job := f.job(side.New, "BenchmarkFails")
	report, _ := f.Run(t.Context(), job)
	failures := report.Failures
	if len(failures) != 3 ||
		!strings.HasSuffix(failures[0].Message, "first cause") ||
		!strings.HasSuffix(failures[1].Message, "second cause") {
		t.Errorf("got %v", failures)
	}
	job.Omit = []string{"BenchmarkFails/a", "BenchmarkFails/c"}
	job.Flags = []string{Verbose}
	report, err := f.Run(t.Context(), job)
	if err != nil || report.Skips["BenchmarkFails/b"] != "no database" {
		t.Errorf("got %v, %v", report.Skips, err)
	}
}

func (f fixture) testPanic(t *testing.T) {
	_, err := f.Run(t.Context(), f.job(side.New, "BenchmarkPanics"))
	if !Retryable(err) || !strings.Contains(err.Error(), "panic: the cause") {
		t.Errorf("got %v", err)
	}
}

// runSliced runs a benchmark on both sides in time slices.
func (f fixture) runSliced(t *testing.T, name string) [2]Report {
	t.Helper()
	var jobs [2]Job
	for s := range jobs {
		jobs[s] = f.job(s, name)
		jobs[s].Timeout = 10 * time.Second
		jobs[s].Probe = probe.Request{Mode: probe.Sliced, PeerTimeout: time.Minute}
	}
	reports, err := f.RunPaired(t.Context(), jobs)
	if err != nil {
		t.Fatal(err)
	}
	return reports
}

func (f fixture) testTimeSlicing(t *testing.T) {
	f.runSliced(t, "BenchmarkStarts") // stopping a process that is starting another must not hang
	// Both sides run for the same stretch of the wall clock. Their time slices overlap only until
	// both have first been stopped, so their times add up to one stretch, and not to two.
	began := time.Now()
	reports := f.runSliced(t, "BenchmarkUntil")
	elapsed := time.Since(began)
	timed := time.Duration(reports[0].Results[0].Ns() + reports[1].Results[0].Ns())
	if timed > elapsed*5/4 {
		t.Errorf("they were timed for %v of %v", timed, elapsed)
	}
}

func (f fixture) testCPUClock(t *testing.T) {
	var jobs [2]Job
	for s := range jobs {
		jobs[s] = f.job(s, "BenchmarkSleeps")
		jobs[s].CPU = AllCPUs()[0]
		jobs[s].Probe = probe.Request{Mode: probe.Paired, PeerTimeout: time.Second}
	}
	reports, err := f.RunPaired(t.Context(), jobs)
	result, ok := reports[side.New].Result("BenchmarkSleeps")
	if err != nil || !ok || result.Ns() >= float64(200*time.Millisecond) {
		t.Errorf("got %v, %v", result, err)
	}
}

// benchmarksWith lists the benchmarks of the matching activities, as "[A][B/x]".
func benchmarksWith(report Report, matches func(probe.Activity) bool) (list string) {
	for _, a := range report.Activities {
		if matches(a) {
			list += "[" + strings.TrimPrefix(a.Benchmark, "Benchmark") + "]"
		}
	}
	return list
}
