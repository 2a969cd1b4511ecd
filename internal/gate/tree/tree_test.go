package tree

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/gate/git"
	"github.com/boardbench/boardbench/internal/sys/proc"
	"github.com/boardbench/boardbench/internal/testenv"
)

// copies runs script in a new repository, which it commits with "commit", and copies HEAD and the working tree.
func copies(t *testing.T, script string, env ...string) (root string, old, current *Copy) {
	t.Helper()
	testenv.Need(t, "git", "go", "bash")
	if strings.Contains(script, "ln -s") && runtime.GOOS == "windows" {
		t.Skip("ln -s makes copies there")
	}
	root = filepath.Join(Resolve(t.TempDir()), "repo")
	testenv.Write(t, root, "sub/tracked", "committed")
	testenv.Shell(t, root, "commit() { "+testenv.Commit+"; }; "+script)
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, strings.ReplaceAll(value, "$ROOT", root))
	}
	unchanged := testenv.Snapshot(filepath.Dir(root))
	t.Cleanup(func() { check(t, unchanged()) })

	repo, err := git.Open(t.Context(), filepath.Join(root, "sub"))
	check(t, err)
	source, err := NewSource(t.Context(), repo)
	check(t, err)
	t.Cleanup(func() { check(t, source.Close()) })
	old, err = source.Copy(t.Context(), "HEAD", 0, nil)
	check(t, err)
	current, err = source.Copy(t.Context(), WorkingTree, 1, nil)
	check(t, err)
	return root, old, current
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// holds checks files, given as "path=text", or "path=" for none. Then it overwrites them.
func holds(t *testing.T, c *Copy, files ...string) {
	t.Helper()
	for _, file := range files {
		name, want, _ := strings.Cut(file, "=")
		if got, _ := os.ReadFile(filepath.Join(c.Root, name)); strings.TrimSpace(string(got)) != want {
			t.Errorf("%s of %s is %q, want %q", name, filepath.Base(c.Root), got, want)
		}
	}
	for _, file := range files {
		name, _, _ := strings.Cut(file, "=")
		_ = os.WriteFile(filepath.Join(c.Root, name), []byte("scribbled"), 0o666)
	}
}

func TestNoLinkLeadsOutOfACopy(t *testing.T) {
	_, old, current := copies(t, `
		mkdir ../far; echo far >../far/file; ln -s "$PWD/sub" ../far/back; ln -s . ../far/loop; ln -s repo ../alias
		ln -s "$PWD/sub/tracked" absolute; ln -s ../repo/sub round; ln -s ../alias/sub aliased; ln -s ../far out
		ln -s .. up; ln -s ../nothing dangling; ln -s self self
		echo ignored >.gitignore; commit
		mkdir ignored; ln -s "$PWD/sub" ignored/link; echo edited >sub/tracked`)
	for c, text := range map[*Copy]string{old: "committed", current: "edited"} {
		holds(t, c, "absolute="+text, "round/tracked="+text, "aliased/tracked="+text, "out/back/tracked="+text, "ignored/link/tracked="+text,
			"out/loop/file=far", "up/far/file=", "dangling=", "self=")
	}
}

func TestAFolderAndALinkChangePlaces(t *testing.T) {
	_, old, current := copies(t, `
		mkdir was-folder; echo old >was-folder/tracked; ln -s sub was-link; commit
		rm -r was-folder was-link; ln -s sub was-folder; mkdir was-link; echo new >was-link/file`)
	holds(t, old, "was-folder/tracked=old", "was-link/tracked=committed")
	holds(t, current, "was-folder/tracked=committed", "was-link/file=new", "was-link/tracked=")
}

func TestSubmodules(t *testing.T) {
	_, old, current := copies(t, `
		(mkdir ../lib; cd ../lib; echo pinned >file; echo data >.gitignore; commit)
		commit; for name in kept gone unfetched; do git submodule -q add ../lib $name; done; commit
		git rm -qf gone; git submodule -q deinit -f unfetched; rm -rf .git/modules/unfetched
		echo edited >kept/file; echo ignored >kept/data`)
	holds(t, old, "kept/file=pinned", "kept/data=ignored", "gone/file=pinned", "kept/.git=")
	holds(t, current, "kept/file=edited", "kept/data=ignored", "gone/file=", "kept/.git=")
	if want := []string{"unfetched"}; !slices.Equal(old.Absent, want) || !slices.Equal(current.Absent, want) {
		t.Errorf("absent: %v and %v", old.Absent, current.Absent)
	}
}

func TestASparseCheckoutIsCopiedWhole(t *testing.T) {
	_, old, current := copies(t, `mkdir far; echo hidden >far/file; commit; git sparse-checkout set --sparse-index sub; [ ! -e far ]; rm sub/tracked`)
	holds(t, old, "far/file=hidden", "sub/tracked=committed")
	holds(t, current, "far/file=hidden", "sub/tracked=")
}

func TestAsInAGitHook(t *testing.T) {
	for _, gitDir := range []string{".git", "$ROOT/.git"} {
		t.Run(gitDir, func(t *testing.T) {
			_, old, current := copies(t, `commit; echo staged >sub/tracked; git add .`, "GIT_DIR="+gitDir, "GIT_INDEX_FILE="+gitDir+"/index")
			holds(t, old, "sub/tracked=committed")
			holds(t, current, "sub/tracked=staged")
			if filepath.Base(current.Place.Dir) != "sub" || current.Place.Getenv("GIT_DIR") != "" {
				t.Errorf("it runs in %s with GIT_DIR=%s", current.Place.Dir, current.Place.Getenv("GIT_DIR"))
			}
		})
	}
}

func TestTheEnvironmentLeadsIntoTheCopy(t *testing.T) {
	root, _, c := copies(t, "commit", "DATA=$ROOT/a:$ROOT:$ROOT-other", "GOPATH=$ROOT/.go")
	if got, want := c.Place.Getenv("DATA"), c.Root+"/a:"+c.Root+":"+root+"-other"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := c.Place.Getenv("GOPATH"); got != root+"/.go" {
		t.Errorf("GOPATH is %s", got)
	}
}

func TestLargeIgnoredFilesAreCopiedOnDemand(t *testing.T) {
	_, _, c := copies(t, `printf 'data\nvendor\nsmall\n' >.gitignore; ln -s data/set link; commit; mkdir -p data/set vendor
		echo a >data/a; echo b >data/set/b; echo c >small; echo v >vendor/v; dd if=/dev/null of=data/huge bs=1 seek=9000000000; dd if=/dev/null of=vendor/big bs=1 seek=40000000`)
	for _, need := range []struct {
		path   string
		copied bool
	}{{"data/to-be-written", true}, {"data/a", true}, {"data/a", false}, {"link", true}, {"data/none", false}, {"sub/tracked", false}} {
		if copied, err := c.CopyOnDemand(t.Context(), filepath.Join(c.Root, need.path), true); err != nil || copied != need.copied {
			t.Errorf("%s: copied is %v, %v", need.path, copied, err)
		}
	}
	if got := c.LeftOut(); !slices.Equal(got, []string{"data/"}) {
		t.Errorf("left out: %v", got)
	}
	holds(t, c, "data/a=a", "link/b=b", "small=c", "vendor/v=v", "data/huge=")
}

func TestACopyIsARepositoryOfItsOwn(t *testing.T) {
	root, old, current := copies(t, `printf 'tmp\nlog\n' >.gitignore; mkdir tmp; touch log; commit; git tag v1; git remote add origin ../far; echo edited >sub/tracked`, "TMPDIR=$ROOT/tmp")
	for _, c := range []*Copy{old, current} {
		ask := c.Place.Command(t.Context(), "bash", "-ec", "git rev-parse --show-toplevel; git describe --tags; git ls-files ..; git status --short; git remote; cd $TMPDIR; ! git rev-parse")
		if got, err := proc.Output(ask); got != c.Root+"\nv1\n../.gitignore\ntracked\n" {
			t.Errorf("got %q, %v", got, err)
		}
		if mentions := testenv.Shell(t, c.Root, "grep -rl '"+root+"' .git || true"); mentions != "" {
			t.Errorf("%s leads back", mentions)
		}
	}
	before, err := old.Contents()
	check(t, err)
	after, err := current.Contents()
	check(t, errors.Join(err, current.RemoveAdded()))
	if got := before.Differences(after); !slices.Equal(got, []string{filepath.Join("sub", "tracked")}) || !Exists(filepath.Join(current.Root, ".git", "HEAD")) {
		t.Errorf("the copies differ in %q", got)
	}
}

func TestTemporaryFoldersAreShortAndProgramsGoToGOTMPDIR(t *testing.T) {
	programs := Resolve(t.TempDir())
	_, _, c := copies(t, "commit", "GOTMPDIR="+programs)
	dirs := c.TempDirs(1)
	if added := len(dirs[0]) - len(Resolve(os.TempDir())); added > 7 || !Contains(programs, dirs[1]) || !Contains(programs, c.Private("binary")) {
		t.Errorf("got %q and %s", dirs, c.Private("binary"))
	}
}

func TestAGoModFromALaterGoIsRedirectedToo(t *testing.T) {
	_, _, c := copies(t, `printf 'module m\nfuture (\n\tx\n)\nreplace (\n\ta => %s/sub\n\tb => c v1.0.0\n)\n' "$PWD" >go.mod; commit`)
	if got := testenv.Read(t, filepath.Join(c.Root, "go.mod")); !strings.Contains(got, "a => "+filepath.Join(c.Root, "sub")) || !strings.Contains(got, "b => c v1.0.0") {
		t.Errorf("got %s", got)
	}
}
