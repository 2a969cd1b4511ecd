package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/testenv"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// open runs script in a repository with one commit on main, and opens the folder dir of it.
func open(t *testing.T, script, dir string) Repo {
	t.Helper()
	testenv.Need(t, "git", "bash")
	root := t.TempDir()
	testenv.Write(t, root, "sub/file", "first")
	testenv.Shell(t, root, "commit() { "+testenv.Commit+"; }; commit; "+script)
	r, err := Open(t.Context(), filepath.Join(root, dir))
	check(t, err)
	return r
}

func TestBase(t *testing.T) {
	r := open(t, "git tag fork; echo >main; commit; git checkout -qb topic fork; echo >topic; commit", "sub")
	if r.Prefix != filepath.FromSlash("sub/") {
		t.Errorf("the prefix is %q", r.Prefix)
	}
	for revision, same := range map[string]string{"": "fork", "main": "main"} {
		want, err := r.Commit(t.Context(), same)
		check(t, err)
		if got, err := r.Base(t.Context(), revision); got != want {
			t.Errorf("the base for %q is %s, %v; want %s", revision, got, err, same)
		}
	}
	if _, err := r.Base(t.Context(), "--all"); err == nil || !strings.Contains(err.Error(), "is not a commit") {
		t.Errorf("a flag as the base: %v", err)
	}
}

func TestAShallowHeadIsNoBaseUntilItIsEdited(t *testing.T) {
	r := open(t, `commit; git clone -q --depth 1 "file://$PWD" clone; echo >clone/verdict.json`, "clone")
	if _, err := r.Base(t.Context(), ""); err == nil || !strings.Contains(err.Error(), "fetch-depth: 0") {
		t.Errorf("got %v, want advice on fetching", err)
	}
	testenv.Write(t, r.Root, "new.go", "")
	_, err := r.Base(t.Context(), "")
	check(t, err)
}

func TestLog(t *testing.T) {
	r := open(t, `git tag start; git commit -q --allow-empty -m one -m 'Key: a
Key: b
Other: c'; git commit -q --allow-empty -m two`, ".")
	texts := func(commits []Commit, err error) (texts []string) {
		check(t, err)
		for _, c := range commits {
			texts = append(texts, c.Text)
		}
		return texts
	}
	if got := texts(r.FirstParents(t.Context(), "start", "HEAD")); !slices.Equal(got, []string{"one", "two"}) {
		t.Errorf("subjects: %q", got)
	}
	if got := texts(r.Trailers(t.Context(), "start", "HEAD", "Key")); !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("trailers: %q", got)
	}
}

func TestList(t *testing.T) {
	r := open(t, `printf '*.log\nout\n' >.gitignore; mkdir out; touch out/a out/b sub/a.log 'not tracked'`, ".")
	l, err := r.List(t.Context())
	check(t, err)
	slices.Sort(l.Files)
	if !slices.Equal(l.Files, []string{".gitignore", "not tracked", "sub/file"}) || !slices.Equal(l.Ignored, []string{"out", "sub/a.log"}) {
		t.Errorf("files %q, ignored %q", l.Files, l.Ignored)
	}
}

func TestExportWritesAllOfACommitAndNothingToTheRepository(t *testing.T) {
	r := open(t, "echo 'sub export-ignore' >.gitattributes; commit; echo staged >sub/file; touch new; git add .", ".")
	unchanged := testenv.Snapshot(r.Root)
	dir := filepath.Join(t.TempDir(), "copy")
	_, err := r.Export(t.Context(), "HEAD", dir)
	check(t, err)
	check(t, unchanged())
	if got := testenv.Read(t, filepath.Join(dir, "sub/file")); got != "first" {
		t.Errorf("sub/file is %q", got)
	}
	if _, err := os.Stat(filepath.Join(dir, "new")); err == nil {
		t.Error("a staged file was exported")
	}
}
