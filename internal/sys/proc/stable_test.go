package proc

import (
	"errors"
	"os"
	"runtime"
	"sync"
	"testing"
)

func newStable(t *testing.T, parent, key string) StableScratch {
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
	for _, s := range []StableScratch{first, second, other} {
		if err := s.Remove(); err != nil {
			t.Error(err)
		}
	}
	again := newStable(t, parent, "a")
	if err := again.Remove(); err != nil || again.Path() != first.Path() {
		t.Errorf("got %s, and then %s", first.Path(), again.Path())
	}
}

func TestStableScratchClearsLeftoversWithoutFollowingLinks(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("folders are not locked")
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	parent := t.TempDir()

	// A killed run releases its lock but leaves its files.
	killed := newStable(t, parent, "a")
	must(os.WriteFile(killed.Path("leftover"), nil, 0o666))
	must(killed.unlock())
	next := newStable(t, parent, "a")
	leftovers, _ := os.ReadDir(next.Path())
	if next.Path() != killed.Path() || len(leftovers) > 0 {
		t.Errorf("got %s containing %v, want an empty %s", next.Path(), leftovers, killed.Path())
	}
	must(next.Remove())

	// A symbolic link at the same path must be skipped, and its target left alone.
	elsewhere := Scratch(t.TempDir())
	must(os.WriteFile(elsewhere.Path("kept"), nil, 0o666))
	must(os.Symlink(elsewhere.Path(), killed.Path()))
	last := newStable(t, parent, "a")
	if last.Path() == killed.Path() {
		t.Errorf("got %s, which is a link", last.Path())
	}
	if _, err := os.Stat(elsewhere.Path("kept")); err != nil {
		t.Errorf("the link's target was cleared: %v", err)
	}
	must(last.Remove())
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
