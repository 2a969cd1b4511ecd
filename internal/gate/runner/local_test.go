package runner

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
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
	"unsafe"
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

// Until works until a timer fires, and reports how long that took by each clock.
func BenchmarkUntil(b *testing.B) {
	began := time.Now()
	for timer := time.After(200 * time.Millisecond); ; {
		select {
		case <-timer:
			b.ReportMetric(float64(time.Now().UnixNano()-began.UnixNano()), "wall-ns")
			return
		default:
		}
	}
}

// Locks waits for a lock that the other side may hold.
func BenchmarkLocks(b *testing.B) {
	lock, _ := os.Open(os.Getenv("LOCK"))
	defer lock.Close()
	syscall.Flock(int(lock.Fd()), syscall.LOCK_EX)
	BenchmarkUntil(b)
}

func BenchmarkCPUs(b *testing.B) {
	var mask [16]uint
	syscall.RawSyscall(syscall.SYS_SCHED_GETAFFINITY, 0, unsafe.Sizeof(mask), uintptr(unsafe.Pointer(&mask)))
	b.ReportMetric(float64(mask[0]), "mask")
}

func BenchmarkOpens(b *testing.B) {
	for b.Loop() {
		os.Stat("log")
	}
}

func BenchmarkNow(b *testing.B) { b.ReportMetric(float64(time.Now().UnixMicro()), "at") }

func waitForever() { time.Sleep(time.Hour) }

func BenchmarkHangs(*testing.B) { waitForever() }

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
func compileModule(t *testing.T, env ...string) (*Local, [2]*build.Package) {
	t.Helper()
	return compileArchive(t, module, env...)
}

// compileArchive is compileModule for the files of any archive.
func compileArchive(t *testing.T, archive string, env ...string) (l *Local, packages [2]*build.Package) {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir, lock := t.TempDir(), t.TempDir()
	testenv.WriteArchive(t, dir, archive)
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
		l.Copies[s], err = source.Copy(t.Context(), commit, s, append(env, "LOCK="+lock))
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
	t.Run("watching adds no allocations", f.testWatchAllocations)
	t.Run("a hang shows the goroutines", f.testHang)
	t.Run("a side's clocks stand still in the other's turns", f.testTurns)
	t.Run("a side that waits for the other is stalled", f.testStall)
	t.Run("a pair on one CPU is timed by the CPU clock", f.testCPUClock)
	t.Run("each side goes first at times", f.testOrder)
}

// job returns a job that runs one op of the named benchmarks on side s.
func (f fixture) job(s int, names ...string) Job {
	job := Job{Package: f.packages[s], Rows: map[string]Length{}, Length: Length{N: 1}}
	for _, name := range names {
		if name == Function(name) {
			job.Funcs = append(job.Funcs, name)
		} else {
			job.Rows[name] = job.Length
		}
	}
	return job
}

// watch runs a benchmark on the new side, with traps.
func (f fixture) watch(t *testing.T, name string) Report {
	t.Helper()
	job := f.job(side.New, name)
	job.Watch = &f.change.Traps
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
	for name, want := range map[string]string{
		prefix:   "[" + prefix + " 7]",
		extended: "[" + extended + " 7 " + prefix + " 1]", // which might have been its parent
		repeated: "[" + repeated + " 7]",
	} {
		job := f.job(side.New)
		job.Rows["Benchmark"+name] = Length{N: 7}
		report, err := f.Run(t.Context(), job)
		var ran []string
		for _, r := range slices.Backward(report.Results) {
			ran = append(ran, fmt.Sprint(strings.TrimPrefix(r.Name, "Benchmark"), " ", r.N))
		}
		if err != nil || fmt.Sprint(ran) != want {
			t.Errorf("got %v, %v; want %s", ran, err, want)
		}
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

func (f fixture) testWatchAllocations(t *testing.T) {
	var allocs [2]float64
	for i, traps := range []*probe.Traps{nil, {}} {
		job := f.job(side.New, "BenchmarkOpens")
		job.Length.N, job.Watch = 100, traps
		report, err := f.Run(t.Context(), job)
		if err != nil || (len(report.Files()) > 0) != (traps != nil) {
			t.Fatalf("got %v, %v", report.Files(), err)
		}
		allocs[i] = report.Results[0].Values["allocs/op"]
	}
	if allocs[0] != allocs[1] {
		t.Errorf("got %v", allocs)
	}
}

func (f fixture) testHang(t *testing.T) {
	job := f.job(side.New, "BenchmarkHangs")
	job.Timeout = time.Second
	_, err := f.Run(t.Context(), job)
	want := regexp.MustCompile(`goroutine \d+ \[sleep\]:\n +m.waitForever m_test.go:\d+, in time.Sleep\n +m.Bench`)
	if !want.MatchString(fmt.Sprint(err)) || Retryable(err) {
		t.Errorf("got %v", err)
	}
}

// runPair returns the result of one op of a benchmark on each side.
func (f fixture) runPair(t *testing.T, pairing probe.Pairing, name string) (results [2]Result) {
	t.Helper()
	var jobs [2]Job
	for s := range jobs {
		jobs[s] = f.job(s)
		jobs[s].Rows[name] = Length{N: 1}
		jobs[s].CPU = AllCPUs()[0]
	}
	reports, errs := f.RunPair(t.Context(), jobs, pairing)
	if err := errors.Join(errs[:]...); err != nil {
		t.Fatal(err)
	}
	return [2]Result{reports[side.Old].Results[0], reports[side.New].Results[0]}
}

func (f fixture) testTurns(t *testing.T) {
	const until = float64(200 * time.Millisecond)
	began := time.Now()
	results := f.runPair(t, probe.Turns, "BenchmarkUntil")
	elapsed := float64(time.Since(began))
	// On the real clock, the sides would have spent the same stretch of time.
	for _, unit := range []string{"ns/op", "wall-ns"} {
		old, current := results[side.Old].Values[unit], results[side.New].Values[unit]
		if min(old, current) < 0.99*until || old+current > elapsed {
			t.Errorf("the sides read %v and %v %s in %v", old, current, unit, elapsed)
		}
	}
}

func (f fixture) testStall(t *testing.T) {
	f.runPair(t, probe.Turns, "BenchmarkStarts") // stopping a process that is starting another must not hang
	for name, want := range map[string]float64{"BenchmarkLocks": 1, "BenchmarkUntil": 0} {
		results := f.runPair(t, probe.Turns, name)
		if got := results[side.Old].Values[probe.Stalled] + results[side.New].Values[probe.Stalled]; got != want {
			t.Errorf("%s: %v sides stalled", name, got)
		}
	}
}

func (f fixture) testCPUClock(t *testing.T) {
	const half = float64(100 * time.Millisecond)
	if r := f.runPair(t, probe.OneCPU, "BenchmarkSleeps")[side.New]; r.Ns() > half || r.Values[probe.Missed] < half {
		t.Errorf("got %v", r)
	}
	for _, r := range f.runPair(t, probe.OneCPU, "BenchmarkCPUs") {
		if want := uint64(1) << AllCPUs()[0]; r.Values["mask"] != float64(want) {
			t.Errorf("it ran on the CPUs %b, want %b", uint64(r.Values["mask"]), want)
		}
	}
}

func (f fixture) testOrder(t *testing.T) {
	wentFirst := map[bool]int{}
	for i := 0; i < 40 && len(wentFirst) < 2; i++ {
		results := f.runPair(t, probe.Apart, "BenchmarkNow")
		wentFirst[results[side.Old].Values["at"] < results[side.New].Values["at"]]++
	}
	if len(wentFirst) < 2 {
		t.Errorf("the old side went first: %v", wentFirst)
	}
}

// The overlay that makes the runtime ignore the probe's clock stands for a Go that reads the time in another way.
func TestClockThatDoesNotWorkIsNoticed(t *testing.T) {
	testenv.Slow(t, "go", "git", "bash")
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("it edits the runtime of linux/amd64")
	}
	dir := t.TempDir()
	testenv.Shell(t, dir, `original=$(go env GOROOT)/src/runtime/sys_linux_amd64.s
		sed 's/runtime·vdsoClockgettimeSym(SB)/$0/' "$original" >edited.s
		echo "{\"Replace\": {\"$original\": \"$PWD/edited.s\"}}" >overlay.json`)
	l, packages := compileModule(t, "GOFLAGS=-overlay="+filepath.Join(dir, "overlay.json"))
	f := fixture{Local: l, packages: packages}
	reports, errs := l.RunPair(t.Context(), [2]Job{f.job(0, "BenchmarkUntil"), f.job(1, "BenchmarkUntil")}, probe.Turns)
	if !errors.Is(errs[side.New], ErrNoClock) || len(reports[side.New].Results) > 0 {
		t.Errorf("got %v, %v", reports, errs)
	}
}

func TestVirtualClockOnARM64(t *testing.T) {
	testenv.Slow(t, "go", "git", "bash", "qemu-aarch64")
	l, packages := compileModule(t, "GOARCH=arm64")
	for _, p := range packages {
		const script = `printf '#!/bin/sh\nexec qemu-aarch64 %s "$@"' >%[1]s.sh; chmod +x %[1]s.sh`
		testenv.Shell(t, t.TempDir(), fmt.Sprintf(script, p.Binary))
		p.Binary += ".sh"
	}
	fixture{Local: l, packages: packages}.testTurns(t)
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
