package reach

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/sys/lazy"
)

// These match a slash-separated path from the root of the repository.
var (
	testdataPath = lazy.Regexp(`(^|/)testdata(/|$)`)
	sourcePath   = lazy.Regexp(`\.go$|(^|/)go\.(mod|sum|work[^/]*)$`)
	documentPath = lazy.Regexp(`\.(md|markdown|rst|adoc)$` +
		`|^(docs?|\.github)(/|$)` +
		`|(^|/)(README|CHANGELOG|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CONTRIBUTING)[^/]*$`)
)

// IsSource reports whether path affects benchmarks through the compiler's output, which is compared.
func IsSource(path string) bool {
	path = filepath.ToSlash(path)
	return sourcePath().MatchString(path) && !testdataPath().MatchString(path)
}

// IsDocument reports whether path is documentation, which a benchmark is unlikely to read.
func IsDocument(path string) bool {
	path = filepath.ToSlash(path)
	return documentPath().MatchString(path) && !sourcePath().MatchString(path) && !testdataPath().MatchString(path)
}

func isData(path string) bool { return !IsSource(path) && !IsDocument(path) }

// isLibrary reports whether the system's linker or loader may read path.
func isLibrary(path string) bool {
	extensions := []string{".a", ".o", ".so", ".dylib", ".dll", ".lib"}
	return slices.Contains(extensions, filepath.Ext(path)) || strings.Contains(path, ".so.")
}
