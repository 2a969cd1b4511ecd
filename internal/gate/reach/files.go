package reach

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/tree"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// These match a slash-separated path from the root of the repository.
var (
	testdataPath = regexp.MustCompile(`(^|/)testdata(/|$)`)
	sourcePath   = regexp.MustCompile(`\.go$|(^|/)go\.(mod|sum|work[^/]*)$`)
	documentPath = regexp.MustCompile(`\.(md|markdown|rst|adoc)$` +
		`|^(docs?|\.github)(/|$)` +
		`|(^|/)(README|CHANGELOG|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CONTRIBUTING)[^/]*$`)
)

// IsSource reports whether path affects benchmarks through the compiler's output, which is compared.
func IsSource(path string) bool {
	path = filepath.ToSlash(path)
	return sourcePath.MatchString(path) && !testdataPath.MatchString(path)
}

// IsDocument reports whether path is documentation, which a benchmark is unlikely to read.
func IsDocument(path string) bool {
	path = filepath.ToSlash(path)
	return documentPath.MatchString(path) && !sourcePath.MatchString(path) && !testdataPath.MatchString(path)
}

// IsForTests reports whether only tests and benchmarks can depend on path.
func IsForTests(path string) bool {
	return strings.HasSuffix(path, "_test.go") || testdataPath.MatchString(filepath.ToSlash(path))
}

// strayFiles returns the new files, such as notes or saved output, that lie
// in no existing folder of data, and whose names the new binary does not hold.
func strayFiles(files []string, before, after *build.Package) []string {
	oldFiles := os.DirFS(before.Side.Root)
	files = seq.Filter(files, func(file string) bool {
		folder := filepath.Dir(file)
		sources, _ := fs.Glob(oldFiles, path.Join(filepath.ToSlash(folder), "*.go"))
		inDataFolder := folder != "." && sources == nil && tree.Exists(filepath.Join(before.Side.Root, folder))
		return isData(file) && !IsForTests(file) && !inDataFolder && !tree.Exists(filepath.Join(before.Side.Root, file))
	})
	if len(files) == 0 {
		return nil
	}
	binary, err := os.ReadFile(after.Binary)
	return seq.Filter(files, func(file string) bool {
		isFolder := tree.Exists(filepath.Join(after.Side.Root, file) + string(filepath.Separator))
		return err == nil && (isFolder || !bytes.Contains(binary, []byte(filepath.Base(file))))
	})
}

func isData(path string) bool { return !IsSource(path) && !IsDocument(path) }

// isLibrary reports whether the system's linker or loader may read path.
func isLibrary(path string) bool {
	extensions := []string{".a", ".o", ".so", ".dylib", ".dll", ".lib"}
	return slices.Contains(extensions, filepath.Ext(path)) || strings.Contains(path, ".so.")
}
