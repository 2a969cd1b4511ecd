package proc

import (
	"os"
	"runtime"
	"sync"
	"testing"
)

func stable(t *testing.T, parent, key string) StableScratch {
	t.Helper()
	s, err := NewStableScratch(parent, key)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestAStableScratchKeepsItsPathUnlessThatIsInUse(t *testing.T) {
	parent := t.TempDir()
	first, second, other := stable(t, parent, "a"), stable(t, parent, "a"), stable(t, parent, "b")
	if first.Path() == second.Path() || first.Path() == other.Path() {
		t.Errorf("%s is given out twice", first.Path())
	}
	for _, s := range []StableScratch{first, second, other} {
		if err := s.Remove(); err != nil {
			t.Error(err)
		}
	}
	again := stable(t, parent, "a")
	if err := again.Remove(); err != nil || again.Path() != first.Path() {
		t.Errorf("got %s, and then %s", first.Path(), again.Path())
	}
}

func TestWhatAKilledRunLeftIsClearedButNoLinkIsFollowed(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("folders are not locked")
	}
	parent, elsewhere := t.TempDir(), Scratch(t.TempDir())
	killed := stable(t, parent, "a")
	for _, err := range []error{os.WriteFile(killed.Path("left"), nil, 0o666), os.WriteFile(elsewhere.Path("kept"), nil, 0o666), killed.unlock()} {
		if err != nil {
			t.Fatal(err)
		}
	}
	next := stable(t, parent, "a")
	if left, _ := os.ReadDir(next.Path()); next.Path() != killed.Path() || len(left) > 0 {
		t.Errorf("got %s, with %v", next.Path(), left)
	}
	for _, err := range []error{next.Remove(), os.Symlink(elsewhere.Path(), killed.Path())} {
		if err != nil {
			t.Fatal(err)
		}
	}
	last := stable(t, parent, "a")
	if _, err := os.Stat(elsewhere.Path("kept")); err != nil || last.Remove() != nil || last.Path() == killed.Path() {
		t.Errorf("got %s, %v", last.Path(), err)
	}
}

func TestRunsAtOnceNeverShareAFolder(t *testing.T) {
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
				mine := os.Mkdir(s.Path("mine"), 0o777)
				runtime.Gosched()
				if kept, removed := os.Remove(s.Path("mine")), s.Remove(); mine != nil || kept != nil || removed != nil {
					t.Error(mine, kept, removed)
				}
			}
		})
	}
	runs.Wait()
}
