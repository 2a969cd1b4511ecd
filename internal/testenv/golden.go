package testenv

import (
	"flag"
	"path/filepath"
	"testing"
)

// Update says to rewrite the files that tests compare with.
var Update = flag.Bool("update", false, "rewrite the golden files")

// Golden compares got with a file in testdata.
func Golden(t testing.TB, name, got string) {
	t.Helper()
	if *Update {
		Write(t, "testdata", name, got)
	}
	if path := filepath.Join("testdata", name); got != Read(t, path) {
		t.Errorf("%s differs; with -update it becomes:\n%s", path, got)
	}
}
