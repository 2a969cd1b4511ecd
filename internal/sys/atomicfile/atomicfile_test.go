package atomicfile

import (
	"os"
	"path/filepath"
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

func TestCheckFolder(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "file")
	if err := Write(file, nil); err != nil {
		t.Fatal(err)
	}
	for path, wantErr := range map[string]bool{"": false, "new/deep": false, "file": true, "file/below": true} {
		if err := CheckFolder(filepath.Join(dir, path)); (err != nil) != wantErr {
			t.Errorf("%q: got %v", path, err)
		}
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("it left %v", entries)
	}
}
