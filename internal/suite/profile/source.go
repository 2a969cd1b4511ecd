package profile

import (
	"io/fs"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/boardbench/boardbench"
)

// sourceRoot is the prefix of this module's file names, as the compiler recorded them:
// a folder or, under -trimpath, the module's path and perhaps its version.
var sourceRoot = func() string {
	_, file, _, _ := runtime.Caller(0)
	return strings.TrimSuffix(file, "internal/suite/profile/source.go")
}()

func builtWithTrimpath() bool { return !filepath.IsAbs(sourceRoot) }

// hasSource reports whether the source of file is embedded in this binary.
func hasSource(file string) bool {
	name, inModule := strings.CutPrefix(file, sourceRoot)
	if !inModule {
		return false
	}
	_, err := fs.Stat(boardbench.Sources, name)
	return err == nil
}

// sourceText returns a line of a file, counted from 1, as it was compiled.
func sourceText(file string, number int) (text string, ok bool) {
	name, inModule := strings.CutPrefix(file, sourceRoot)
	data, err := boardbench.Sources.ReadFile(name)
	if !inModule || err != nil {
		return "", false
	}
	lines := strings.Split(string(data), "\n")
	if number < 1 || number > len(lines) {
		return "", false
	}
	return strings.TrimSpace(lines[number-1]), true
}

// sourceName returns a file's path in this module, or else its folder and name.
func sourceName(file string) string {
	if name, inModule := strings.CutPrefix(file, sourceRoot); inModule {
		return name
	}
	return path.Join(path.Base(path.Dir(file)), path.Base(file))
}
