package proc

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newStable(t *testing.T, parent, key string) Scratch {
	t.Helper()
	s, err := NewStableScratch(parent, key)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestStableScratchReusesPathUnlessInUse(t *testing.T) {
	parent := t.TempDir()
	first := newStable(t, parent, "a")
	second := newStable(t, parent, "a")
	other := newStable(t, parent, "b")
	if first.Path() == second.Path() || first.Path() == other.Path() {
		t.Errorf("%s is given out twice", first.Path())
	}
	for _, s := range []Scratch{first, second, other} {
		if err := s.Remove(); err != nil {
			t.Error(err)
		}
	}
	again := newStable(t, parent, "a")
	if err := again.Remove(); err != nil || again.Path() != first.Path() {
		t.Errorf("got %s, and then %s", first.Path(), again.Path())
	}
}

func TestAbandonedFoldersAreRemoved(t *testing.T) {
	parent := t.TempDir()
	t.Setenv("GOTMPDIR", parent)
	plain, plainErr := NewScratch()
	short, shortErr := NewShortScratch(parent)
	must(t, errors.Join(plainErr, shortErr))
	killed := []Scratch{plain, short, newStable(t, parent, "a")}
	running := newStable(t, parent, "b")
	// A killed run releases its lock but leaves its files.
	for _, s := range killed {
		must(t, os.WriteFile(s.Path("leftover"), nil, 0o666))
		must(t, s.unlock())
	}
	must(t, os.Mkdir(filepath.Join(parent, "b00"), 0o777)) // the user's

	must(t, newStable(t, parent, "c").Remove())
	left, _ := filepath.Glob(filepath.Join(parent, "*"))
	if len(left) != 2 || filepath.Base(left[0]) != "b00" || filepath.Base(left[1]) != filepath.Base(running.Path()) {
		t.Errorf("got %v, want the user's folder and %s", left, running.Path())
	}
	must(t, running.Remove())
}

func TestLinksAreNeitherUsedNorFollowed(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("creating a link needs a privilege")
	}
	parent := t.TempDir()
	first := newStable(t, parent, "a")
	must(t, first.Remove())
	elsewhere := newStable(t, t.TempDir(), "a")
	must(t, elsewhere.unlock())
	must(t, os.Symlink(elsewhere.Path(), first.Path()))

	next := newStable(t, parent, "a")
	if next.Path() == first.Path() {
		t.Errorf("got %s, which is a link", next.Path())
	}
	if _, err := os.Stat(elsewhere.Path(marker)); err != nil {
		t.Errorf("the link's target was cleared: %v", err)
	}
	must(t, next.Remove())
}

func TestConcurrentRunsNeverShareAFolder(t *testing.T) {
	parent := t.TempDir()
	var runs sync.WaitGroup
	for range 8 {
		runs.Go(func() {
			for range 100 {
				s, err := NewStableScratch(parent, "a")
				if err != nil {
					t.Error(err)
					return
				}
				// If two runs shared the folder, one would fail to create or to remove the marker.
				createErr := os.Mkdir(s.Path("marker"), 0o777)
				runtime.Gosched()
				removeErr := os.Remove(s.Path("marker"))
				if err := errors.Join(createErr, removeErr, s.Remove()); err != nil {
					t.Error(err)
				}
			}
		})
	}
	runs.Wait()
}
