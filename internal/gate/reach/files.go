package reach

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/sys/lazy"
)

// These match a slash-separated path from the root of the repository.
var (
	testdata = lazy.Regexp(`(^|/)testdata(/|$)`)
	source   = lazy.Regexp(`\.go$|(^|/)go\.(mod|sum|work[^/]*)$`)
	document = lazy.Regexp(`\.(md|markdown|rst|adoc)$|^(docs?|\.github)(/|$)|(^|/)(README|CHANGELOG|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CONTRIBUTING)[^/]*$`)
)

// isSource reports whether path matters through the compiler's output, which is compared.
func isSource(path string) bool {
	path = filepath.ToSlash(path)
	return source().MatchString(path) && !testdata().MatchString(path)
}

// isDocument reports whether path is written for people, so that a benchmark is unlikely to read it.
func isDocument(path string) bool {
	path = filepath.ToSlash(path)
	return document().MatchString(path) && !source().MatchString(path) && !testdata().MatchString(path)
}

func isData(path string) bool { return !isSource(path) && !isDocument(path) }

// isLibrary reports whether the system's linker or loader may read path.
func isLibrary(path string) bool {
	return slices.Contains([]string{".a", ".o", ".so", ".dylib", ".dll", ".lib"}, filepath.Ext(path)) || strings.Contains(path, ".so.")
}
