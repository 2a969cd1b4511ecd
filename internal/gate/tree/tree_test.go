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

// makeCopies runs script in a new repository, and copies HEAD and the working tree.
// The script may call "commit". The test fails if the repository changes afterwards.
func makeCopies(t *testing.T, script string, env ...string) (root string, old, current *Copy) {
	t.Helper()
	testenv.Need(t, "git", "go", "bash")
	if strings.Contains(script, "ln -s") && runtime.GOOS == "windows" {
		t.Skip("ln -s copies files on Windows")
	}
	root = filepath.Join(Resolve(t.TempDir()), "repo")
	testenv.Write(t, root, "sub/tracked", "committed")
	testenv.Shell(t, root, "commit() { "+testenv.CommitScript+"; }; "+script)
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

// checkAndOverwrite checks files, given as "path=text", or "path=" for a missing one.
// It then overwrites them, so that makeCopies notices any link to the user's files.
func checkAndOverwrite(t *testing.T, c *Copy, files ...string) {
	t.Helper()
	for _, file := range files {
		name, want, _ := strings.Cut(file, "=")
		if got, _ := os.ReadFile(filepath.Join(c.Root, name)); strings.TrimSpace(string(got)) != want {
			t.Errorf("%s of %s is %q, want %q", name, c.Root, got, want)
		}
	}
	for _, file := range files {
		name, _, _ := strings.Cut(file, "=")
		_ = os.WriteFile(filepath.Join(c.Root, name), []byte("overwritten"), 0o666)
	}
}

func TestSymlinksStayInsideCopy(t *testing.T) {
	_, old, current := makeCopies(t, `
		mkdir ../far; echo far >../far/file; ln -s "$PWD/sub" ../far/back; ln -s . ../far/loop; ln -s repo ../alias
		ln -s "$PWD/sub/tracked" absolute; ln -s ../repo/sub round; ln -s ../alias/sub aliased; ln -s ../far out
		ln -s .. up; ln -s ../nothing dangling; ln -s self self
		echo ignored >.gitignore; commit
		mkdir ignored; ln -s "$PWD/sub" ignored/link; echo edited >sub/tracked`)
	for c, text := range map[*Copy]string{old: "committed", current: "edited"} {
		checkAndOverwrite(t, c,
			"absolute="+text, "round/tracked="+text, "aliased/tracked="+text,
			"out/back/tracked="+text, "ignored/link/tracked="+text,
			"out/loop/file=far", "up/far/file=", "dangling=", "self=")
	}
}

func TestDirectoryAndSymlinkSwapped(t *testing.T) {
	_, old, current := makeCopies(t, `
		mkdir was-folder; echo old >was-folder/tracked; ln -s sub was-link; commit
		rm -r was-folder was-link; ln -s sub was-folder; mkdir was-link; echo new >was-link/file`)
	checkAndOverwrite(t, old, "was-folder/tracked=old", "was-link/tracked=committed")
	checkAndOverwrite(t, current, "was-folder/tracked=committed", "was-link/file=new", "was-link/tracked=")
}

func TestSubmodules(t *testing.T) {
	_, old, current := makeCopies(t, `
		(mkdir ../lib; cd ../lib; echo pinned >file; echo data >.gitignore; commit)
		commit; for name in kept gone unfetched; do git submodule -q add ../lib $name; done; commit
		git rm -qf gone; git submodule -q deinit -f unfetched; rm -rf .git/modules/unfetched
		echo edited >kept/file; echo ignored >kept/data`)
	checkAndOverwrite(t, old, "kept/file=pinned", "kept/data=ignored", "gone/file=pinned", "kept/.git=")
	checkAndOverwrite(t, current, "kept/file=edited", "kept/data=ignored", "gone/file=", "kept/.git=")
	if want := []string{"unfetched"}; !slices.Equal(old.Absent, want) || !slices.Equal(current.Absent, want) {
		t.Errorf("absent: %v and %v", old.Absent, current.Absent)
	}
}

func TestSparseCheckoutIsCopiedInFull(t *testing.T) {
	_, old, current := makeCopies(t, `
		mkdir far; echo hidden >far/file; commit
		git sparse-checkout set --sparse-index sub; [ ! -e far ]; rm sub/tracked`)
	checkAndOverwrite(t, old, "far/file=hidden", "sub/tracked=committed")
	checkAndOverwrite(t, current, "far/file=hidden", "sub/tracked=")
}

func TestGitHookEnvironment(t *testing.T) {
	for _, gitDir := range []string{".git", "$ROOT/.git"} {
		t.Run(gitDir, func(t *testing.T) {
			_, old, current := makeCopies(t, `commit; echo staged >sub/tracked; git add .`,
				"GIT_DIR="+gitDir, "GIT_INDEX_FILE="+gitDir+"/index")
			checkAndOverwrite(t, old, "sub/tracked=committed")
			checkAndOverwrite(t, current, "sub/tracked=staged")
			if filepath.Base(current.ExecEnv.Dir) != "sub" || current.ExecEnv.Getenv("GIT_DIR") != "" {
				t.Errorf("it runs in %s with GIT_DIR=%s", current.ExecEnv.Dir, current.ExecEnv.Getenv("GIT_DIR"))
			}
		})
	}
}

func TestEnvironmentIsRedirected(t *testing.T) {
	tests := map[string]struct{ value, want string }{
		"DATA":    {"$ROOT/a:$ROOT:$ROOT/b:$ROOT-other", "$COPY/a:$COPY:$COPY/b:$ROOT-other"},
		"FLAGS":   {"-I$ROOT $ROOT,$ROOT/a x$ROOT", "-I$COPY $COPY,$COPY/a x$ROOT"},
		"URL":     {"file://$ROOT/db?a=b", "file://$COPY/db?a=b"},
		"ALIASED": {"/usr:$ROOT-link/sub", "/usr:$COPY/sub"},
		"GOPATH":  {"$ROOT/.go", "$ROOT/.go"},
		"GOBIN":   {"$ROOT/bin", "$COPY/bin"},
		"CXX":     {"$ROOT/bin/c++", "$COPY/bin/c++"},
		"CC":      {"$ROOT/large/cc", "$ROOT/large/cc"},
		"PATH": {
			"$ROOT/bin:$ROOT/large/bin:" + os.Getenv("PATH"),
			"$COPY/bin:$COPY/large/bin:$ROOT/large/bin:" + os.Getenv("PATH"),
		},
	}
	var env []string
	for name, test := range tests {
		env = append(env, name+"="+test.value)
	}
	root, _, c := makeCopies(t, `
		ln -s repo ../repo-link; echo large >.gitignore; commit
		mkdir large; dd if=/dev/null of=large/file bs=1 seek=40000000`, env...)
	for name, test := range tests {
		want := strings.NewReplacer("$ROOT", root, "$COPY", c.Root).Replace(test.want)
		if got := c.ExecEnv.Getenv(name); got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
}

func TestEmptyFoldersAndTheNameOfTheRootAreKept(t *testing.T) {
	_, old, current := makeCopies(t, `
		printf 'ignored\nlogs/*\n' >.gitignore; echo >was-file; commit
		rm was-file; mkdir -p out/deep sub/testdata/empty ignored logs was-file new/empty; echo >new/file`)
	check(t, os.Remove(filepath.Join(old.Root, "sub", "testdata", "empty")))
	check(t, old.ReplaceFrom(current, "sub", func(name string) bool { return name == "testdata" }))
	for _, c := range []*Copy{old, current} {
		for _, name := range []string{"out/deep", "sub/testdata/empty", "ignored", "logs", "new/empty"} {
			if info, err := os.Stat(filepath.Join(c.Root, name)); err != nil || !info.IsDir() {
				t.Errorf("%s lacks the folder %s", c.Root, name)
			}
		}
		if filepath.Base(c.Root) != "repo" {
			t.Errorf("the root is %s", c.Root)
		}
	}
}

func TestCopiesAreOnTheKindOfFileSystemOfTheTree(t *testing.T) {
	disk := t.TempDir()
	memory, err := os.MkdirTemp("/dev/shm", "test") //nolint:usetesting // it has to be on a tmpfs
	if err != nil {
		t.Skip(err)
	}
	t.Cleanup(func() { check(t, os.RemoveAll(memory)) })
	if fileSystemOf(disk) == fileSystemOf(memory) {
		t.Skip("the temporary folder is on the same kind as /dev/shm")
	}
	root, _, c := makeCopies(t, "commit", "TMPDIR="+memory, "XDG_CACHE_HOME="+disk)
	if !Contains(Resolve(disk), c.Root) || c.source.OnOtherFileSystem() {
		t.Errorf("the copy of %s is %s", root, c.Root)
	}
	if got := parentsForCopies(memory, disk)[0]; got != "/dev/shm" {
		t.Errorf("a tree in memory is copied to %s", got)
	}
}

func TestOnlyUnwrittenIgnoredFilesMayBeGenerated(t *testing.T) {
	_, _, c := makeCopies(t, `
		printf '*.gen.go\nvendor\n*.db\n' >.gitignore; mkdir vendor; echo far >../far; ln -s ../far link
		for name in a.gen.go vendor/v.go tracked.go; do
			printf '// Code generated by x. DO NOT EDIT.\n\npackage p' >$name
		done
		echo 'package p' >b.gen.go; echo >written.db; touch -t 209901010000 future.db; commit`)
	testenv.Write(t, c.Root, "written.db", "")
	for name, want := range map[string]bool{
		"a.gen.go": true, "future.db": true, "written.db": false, "tracked.go": false, "link": false,
	} {
		if _, got := c.MayBeGenerated(filepath.Join(c.Root, name)); got != want {
			t.Errorf("%s: got %t", name, got)
		}
	}
	check(t, c.RemoveGenerated())
	if got := testenv.Shell(t, c.Root, "echo *.go vendor/*"); got != "b.gen.go tracked.go vendor/v.go" {
		t.Errorf("after RemoveGenerated there are %s", got)
	}
}

func TestLargeIgnoredFilesAreCopiedOnDemand(t *testing.T) {
	_, _, c := makeCopies(t, `
		printf 'data\nvendor\nsmall\n' >.gitignore; ln -s data/set link; commit
		mkdir -p data/set vendor
		echo a >data/a; echo b >data/set/b; echo c >small; echo v >vendor/v
		dd if=/dev/null of=data/huge bs=1 seek=9000000000
		dd if=/dev/null of=vendor/big bs=1 seek=40000000`)
	for _, access := range []struct {
		path   string
		copied bool
	}{
		{"data/to-be-written", true},
		{"data/a", true},
		{"data/a", false},
		{"link", true},
		{"data/none", false},
		{"sub/tracked", false},
	} {
		copied, err := c.CopyOnDemand(t.Context(), filepath.Join(c.Root, access.path), true)
		if err != nil || copied != access.copied {
			t.Errorf("%s: copied is %v, %v", access.path, copied, err)
		}
	}
	if got := c.Deferred(); !slices.Equal(got, []string{"data/"}) {
		t.Errorf("left out: %v", got)
	}
	checkAndOverwrite(t, c, "data/a=a", "link/b=b", "small=c", "vendor/v=v", "data/huge=")
}

func TestCopyIsSeparateRepository(t *testing.T) {
	root, old, current := makeCopies(t, `
		printf 'tmp\nlog\n' >.gitignore; mkdir tmp; touch log; commit
		git tag v1; git remote add origin ../far; echo edited >sub/tracked`, "TMPDIR=$ROOT/tmp")
	for _, c := range []*Copy{old, current} {
		cmd := c.ExecEnv.Command(t.Context(), "bash", "-ec", `
			git rev-parse --show-toplevel; git describe --tags; git ls-files ..; git status --short; git remote
			cd $TMPDIR; ! git rev-parse`)
		if got, err := proc.Output(cmd); got != c.Root+"\nv1\n../.gitignore\ntracked\n" {
			t.Errorf("got %q, %v", got, err)
		}
		if mentions := testenv.Shell(t, c.Root, "grep -rl '"+root+"' .git || true"); mentions != "" {
			t.Errorf("%s mentions the user's repository", mentions)
		}
	}
	before, err := old.Contents()
	check(t, err)
	after, err := current.Contents()
	check(t, errors.Join(err, current.RemoveAdded()))
	if got := before.Differences(after); !slices.Equal(got, []string{filepath.Join("sub", "tracked")}) {
		t.Errorf("the copies differ in %q", got)
	}
	if !Exists(filepath.Join(current.Root, ".git", "HEAD")) {
		t.Error("RemoveAdded removed the copy's repository")
	}
}

func TestTempDirsAreShortAndHonourGOTMPDIR(t *testing.T) {
	goTemp := Resolve(t.TempDir())
	_, _, c := makeCopies(t, "commit", "GOTMPDIR="+goTemp)
	dirs := c.TempDirs(1)
	if added := len(dirs[0]) - len(Resolve(os.TempDir())); added > 7 {
		t.Errorf("TMPDIR %s is %d bytes longer than the user's", dirs[0], added)
	}
	for _, path := range []string{dirs[1], c.AuxPath("binary")} {
		if !Contains(goTemp, path) {
			t.Errorf("%s is outside GOTMPDIR", path)
		}
	}
}

func TestGoModWithUnknownDirectiveIsRedirected(t *testing.T) {
	_, _, c := makeCopies(t, `
		printf 'module m\nfuture (\n\tx\n)\nreplace (\n\ta => %s/sub\n\tb => c v1.0.0\n)\n' "$PWD" >go.mod
		commit`)
	got := testenv.Read(t, filepath.Join(c.Root, "go.mod"))
	if !strings.Contains(got, "a => "+filepath.Join(c.Root, "sub")) || !strings.Contains(got, "b => c v1.0.0") {
		t.Errorf("got %s", got)
	}
}
