package atomicfile

import (
	"os"
	"testing"

	"github.com/boardbench/boardbench/internal/testenv"
)

func TestFailureLeavesAllFilesUnchanged(t *testing.T) {
	dir := t.TempDir()
	path := testenv.Write(t, dir, "kept", "old")
	if WriteAll(File{path, []byte("new")}, File{dir, nil}) == nil {
		t.Fatal("a folder was replaced")
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 || testenv.Read(t, path) != "old" {
		t.Errorf("the folder holds %v, and the file %q", entries, testenv.Read(t, path))
	}
}
