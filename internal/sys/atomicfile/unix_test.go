//go:build unix

package atomicfile

import (
	"cmp"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/boardbench/boardbench/internal/testenv"
)

func TestLinksAreWrittenThrough(t *testing.T) {
	dir := t.TempDir()
	testenv.Write(t, dir, "sub/old", "old")
	for link, target := range map[string]string{"to-old": "sub/old", "to-new": "sub/new", "to-device": os.DevNull} {
		path := filepath.Join(dir, link)
		if err := cmp.Or(os.Symlink(target, path), Write(path, []byte("text"))); err != nil {
			t.Fatal(err)
		}
		if got, _ := os.Readlink(path); got != target || (target != os.DevNull && testenv.Read(t, filepath.Join(dir, target)) != "text") {
			t.Errorf("%s now leads to %q, or that does not have the text", link, got)
		}
	}
	circle := filepath.Join(dir, "circle")
	if err := os.Symlink("circle", circle); err != nil || Write(circle, nil) == nil {
		t.Errorf("a link to itself is written, or cannot be made: %v", err)
	}
}

func TestPermissionsAreTheUsers(t *testing.T) {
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
