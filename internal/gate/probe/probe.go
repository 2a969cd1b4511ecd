// Package probe extends package testing through a build overlay. The user's code
// is compiled unchanged. With the probe, a test binary can:
//
//   - run on a virtual clock, which stands still while the process is stopped;
//   - run exactly the requested rows, each for its own length;
//   - log the changed functions and the files that each benchmark reaches;
//   - profile only the timed part of a benchmark;
//   - be linked with its data at other addresses.
package probe

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

//go:embed overlay
var overlay embed.FS

// breakpointHook is the runtime's declaration that overlay/watch.go links to.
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
		if !strings.Contains(text, edit.from) {
			return nil, ErrUnknownGo
		}
		text = strings.ReplaceAll(text, edit.from, edit.to)
	}
	files := map[string]string{benchmark: text}
	names, err := fs.Glob(overlay, "overlay/*")
	for _, name := range names {
		source, err := overlay.ReadFile(name)
		if err != nil {
			return nil, err
		}
		importPath := "internal/cfg"
		if name == "overlay/hooks.go" {
			importPath = "testing"
		}
		path := filepath.Join(goroot, "src", importPath, "probe_"+filepath.Base(name))
		files[path] = strings.TrimPrefix(string(source), "//go:build ignore\n")
	}
	return files, err
}

// PaddingFlags returns the linker flags that move a binary's strings by up to a cache line, and its variables too.
// -randlayout moves only code, but a load that straddles two lines is slower, and any new string moves the others.
func PaddingFlags(seed int32) (flags []string) {
	// The linker sorts data by size, so only small pieces come before most strings. It ends each with a NUL.
	const cacheLine, piece = 64, 8
	for i, left := 0, int(seed)%cacheLine; left > 0; i, left = i+1, left-piece {
		flags = append(flags, fmt.Sprintf("-X=go:string.padding%d=%s", i, strings.Repeat("x", min(left, piece)-1)))
	}
	return flags
}

// ErrUnknownGo means that the probe cannot be applied to a toolchain.
var ErrUnknownGo = errors.New("its package testing or runtime is not one that boardbench knows")
