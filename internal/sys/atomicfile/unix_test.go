//go:build unix

package atomicfile

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/boardbench/boardbench/internal/testenv"
)

func TestWriteFollowsSymlinks(t *testing.T) {
	dir := t.TempDir()
	testenv.Write(t, dir, "sub/old", "old")
	for link, target := range map[string]string{"to-old": "sub/old", "to-new": "sub/new", "to-device": os.DevNull} {
		path := filepath.Join(dir, link)
		if err := os.Symlink(target, path); err != nil {
			t.Fatal(err)
		}
		if err := Write(path, []byte("text")); err != nil {
			t.Fatal(err)
		}
		if got, _ := os.Readlink(path); got != target {
			t.Errorf("%s now points to %q, want %q", link, got, target)
		}
		if target == os.DevNull {
			continue
		}
		if got := testenv.Read(t, filepath.Join(dir, target)); got != "text" {
			t.Errorf("%s contains %q, want %q", target, got, "text")
		}
	}
}

func TestWriteRejectsSymlinkLoop(t *testing.T) {
	loop := filepath.Join(t.TempDir(), "loop")
	if err := os.Symlink("loop", loop); err != nil {
		t.Fatal(err)
	}
	if err := Write(loop, nil); err == nil {
		t.Error("writing to a link to itself succeeded")
	}
}

func TestWriteKeepsPermissionsOrUsesUmask(t *testing.T) {
	dir := t.TempDir()
	defer syscall.Umask(syscall.Umask(0o027))
	if err := os.Chmod(testenv.Write(t, dir, "old", ""), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]os.FileMode{"new": 0o640, "old": 0o600} {
		path := filepath.Join(dir, name)
		if err := Write(path, nil); err != nil {
			t.Fatal(err)
		}
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != want {
			t.Errorf("%s: got %v, %v; want %v", name, info.Mode(), err, want)
		}
	}
}
