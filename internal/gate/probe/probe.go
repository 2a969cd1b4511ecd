// Package probe adds to package testing, through an overlay, what a test binary
// cannot otherwise be asked for: to time benchmarks by its CPU clock in step
// with another binary, to say whether that clock suits them, to log the changed
// functions and the files that each reaches, and to profile only what it times.
// The user's code is compiled as it is.
package probe

import (
	"embed"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

//go:embed overlay/*.go
var overlay embed.FS

// edits lead from benchmark.go to hooks.go. They keep its line numbers.
var edits = [][2]string{
	{"b.start = highPrecisionTimeNow()", "b.start = probeStart()"},
	{"b.duration += highPrecisionTimeSince(b.start)", "b.duration += probeStop(b.start)"},
	{"d += highPrecisionTimeSince(b.start)", "d += probeSince(b.start)"},
	{"func (b *B) ResetTimer() {", "func (b *B) ResetTimer() { probeReset(b)"},
	{"\truntime.GC()\n", "\tprobeCollect()\n"},
	{"b.parallelism = 1\n", "b.parallelism = 1; probeEnter(b)\n"},
	{"func (b *B) RunParallel(body func(*PB)) {", "func (b *B) RunParallel(body func(*PB)) { probeParallel = runtime.GOMAXPROCS(0) > 1"},
	{"func (b *B) Run(name string, f func(b *B)) bool {", "func (b *B) Run(name string, f func(b *B)) bool { defer probeRunning(b)"},
	{".match.fullName(&b.common, name)\n", ".match.fullName(&b.common, name); ok = ok && !probeOmits(benchName)\n"},
	{`"%-*s\t"`, `"\n%-*s\t"`}, // a name starts its line, whatever the benchmark has printed
	{"\tpreviousN ", "\tprobeInCall bool; previousN "},
	{"b.signal <- true", "probeSignal(b)"},
	{"b.previousN = n\n", "b.previousN = n; probeLeave(b)\n"},
}

// breakpointHook is what watch.go needs of the runtime.
const breakpointHook = "var testSigtrap func(info *siginfo, ctxt *sigctxt, gp *g) bool"

// Files returns the overlay for a GOROOT: the text of each file, by its path.
func Files(goroot string) (map[string]string, error) {
	if runtime.GOOS != "linux" {
		return nil, errors.New("that needs Linux")
	}
	benchmark := filepath.Join(goroot, "src", "testing", "benchmark.go")
	source, err := os.ReadFile(benchmark)
	if err != nil {
		return nil, err
	}
	signals, err := os.ReadFile(filepath.Join(goroot, "src", "runtime", "signal_unix.go"))
	if err != nil || !strings.Contains(string(signals), breakpointHook) {
		return nil, ErrUnknownGo
	}
	text := string(source)
	for _, edit := range edits {
		if !strings.Contains(text, edit[0]) {
			return nil, ErrUnknownGo
		}
		text = strings.ReplaceAll(text, edit[0], edit[1])
	}
	files := map[string]string{benchmark: text}
	for name, folder := range map[string]string{"hooks.go": "testing", "start.go": "internal/cfg", "cpu.go": "internal/cfg", "watch.go": "internal/cfg"} {
		source, err := overlay.ReadFile("overlay/" + name)
		if err != nil {
			return nil, err
		}
		files[filepath.Join(goroot, "src", folder, "probe_"+name)] = strings.TrimPrefix(string(source), "//go:build ignore\n")
	}
	return files, nil
}

// ErrUnknownGo says that the probe does not fit a toolchain.
var ErrUnknownGo = errors.New("its package testing or runtime is not one that boardbench knows")
