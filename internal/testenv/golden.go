package testenv

import (
	"flag"
	"path/filepath"
	"testing"
)

// Update is the -update flag, which makes tests rewrite their golden files.
var Update = flag.Bool("update", false, "rewrite the golden files")

// Golden compares got with the file testdata/name. With -update, it rewrites the file first.
func Golden(t testing.TB, name, got string) {
	t.Helper()
	if *Update {
		Write(t, "testdata", name, got)
	}
	path := filepath.Join("testdata", name)
	if got != Read(t, path) {
		t.Errorf("%s differs; with -update it becomes:\n%s", path, got)
	}
}
