package git

import (
	"fmt"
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

// openRepo runs script in a repository with one commit on main, and opens it from its subdirectory dir.
func openRepo(t *testing.T, script, dir string) Repo {
	t.Helper()
	testenv.Need(t, "git", "bash")
	root := t.TempDir()
	testenv.Write(t, root, "sub/file", "first")
	testenv.Shell(t, root, "commit() { "+testenv.CommitScript+"; }; commit; "+script)
	r, err := Open(t.Context(), filepath.Join(root, dir))
	check(t, err)
	return r
}

func TestBase(t *testing.T) {
	r := openRepo(t, "git tag fork; echo >main; commit; git checkout -qb topic fork; echo >topic; commit", "sub")
	if r.Prefix != filepath.FromSlash("sub/") {
		t.Errorf("the prefix is %q", r.Prefix)
	}
	for revision, wantRevision := range map[string]string{"": "fork", "main": "main"} {
		want, err := r.Commit(t.Context(), wantRevision)
		check(t, err)
		if got, err := r.Base(t.Context(), revision); got != want {
			t.Errorf("the base for %q is %s, %v; want %s", revision, got, err, wantRevision)
		}
	}
	if _, err := r.Base(t.Context(), "--all"); err == nil || !strings.Contains(err.Error(), "is not a commit") {
		t.Errorf("a flag as the base: %v", err)
	}
}

func TestMergeBaseOfTheWorkingTreeIncludesAMergeInProgress(t *testing.T) {
	r := openRepo(t, `git tag fork; echo >main; commit; git checkout -qb topic fork; echo >topic; commit
		git merge -q --no-commit main`, ".")
	for current, wantRevision := range map[string]string{"HEAD": "fork", "": "main"} {
		want, err := r.Commit(t.Context(), wantRevision)
		check(t, err)
		if got, err := r.MergeBase(t.Context(), "main", current); got != want {
			t.Errorf("the merge base with %q is %s, %v; want %s", current, got, err, wantRevision)
		}
	}
}

func TestGitDoesNotPromptForAPassword(t *testing.T) {
	r := openRepo(t, "git config credential.helper ''; git config core.askPass ''", ".")
	t.Setenv("GIT_TERMINAL_PROMPT", "1")
	t.Setenv("GIT_ASKPASS", "")
	t.Setenv("LC_ALL", "C")
	_, err := r.gitWithInput(t.Context(), "url=https://example.invalid\n", "credential", "fill")
	if !strings.Contains(fmt.Sprint(err), "prompts disabled") {
		t.Errorf("got %v", err)
	}
}

func TestBaseRejectsUnmodifiedShallowHead(t *testing.T) {
	r := openRepo(t, `commit; git clone -q --depth 1 "file://$PWD" clone; echo >clone/verdict.json`, "clone")
	if _, err := r.Base(t.Context(), ""); err == nil || !strings.Contains(err.Error(), "fetch-depth: 0") {
		t.Errorf("got %v, want advice on fetching", err)
	}
	testenv.Write(t, r.Root, "new.go", "")
	_, err := r.Base(t.Context(), "")
	check(t, err)
}

func TestFirstParents(t *testing.T) {
	r := openRepo(t, `
		git tag start
		git commit -q --allow-empty -m one -m more
		git commit -q --allow-empty -m two`, ".")
	commits, err := r.FirstParents(t.Context(), "start", "HEAD")
	check(t, err)
	var got []string
	for _, c := range commits {
		got = append(got, c.Text)
	}
	if !slices.Equal(got, []string{"change", "one", "two"}) {
		t.Errorf("subjects: %q", got)
	}
}

func trailers(t *testing.T, r Repo, from string) (values []string) {
	t.Helper()
	found, err := r.Trailers(t.Context(), from, "HEAD", "Key")
	check(t, err)
	for _, trailer := range found {
		values = append(values, fmt.Sprint(trailer.Value, " ", trailer.InDoubt))
	}
	slices.Sort(values)
	return values
}

func TestTrailersAfterSquashMerge(t *testing.T) {
	r := openRepo(t, `git tag start; git checkout -qb topic; echo >a; git add a; git commit -qm one -m 'key: a
  folded
Other: c'; git commit -q --allow-empty -m two -m 'Key: b' -m 'Not a Key: d'
		git checkout -q main; git merge -q --squash topic; git commit -q --no-edit`, ".")
	if got := trailers(t, r, "start"); !slices.Equal(got, []string{"a folded false", "b false"}) {
		t.Errorf("got %q", got)
	}
}

func TestTrailersInShallowClone(t *testing.T) {
	r := openRepo(t, `export GIT_COMMITTER_DATE='2020-01-01T00:00:00Z'
		git commit -q --allow-empty -m old -m 'Key: of main'; git branch topic
		for i in 1 2 3 4 5; do git commit -q --allow-empty -m $i; done
		git checkout -q topic; echo >a; commit; git merge -q -m merge main
		git commit -q --allow-empty -m new -m 'Key: of topic'
		git clone -q --depth 4 --branch topic "file://$PWD" clone`, "clone")
	if got := trailers(t, r, "HEAD~1^2"); !slices.Equal(got, []string{"of main true", "of topic false"}) {
		t.Errorf("got %q", got)
	}
}

// exported exports commit, and returns its files as sorted "path:content" items.
func exported(t *testing.T, r Repo, commit string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "copy")
	_, err := r.Export(t.Context(), commit, dir)
	check(t, err)
	return strings.Join(strings.Fields(testenv.Shell(t, dir, "grep -r . * | LC_ALL=C sort")), " ")
}

func TestExportFetchesSparseCheckoutInOneRequest(t *testing.T) {
	r := openRepo(t, `
		mkdir far
		for text in old new; do
			for file in sub/a sub/b far/c far/$text; do echo $text $file >$file; done
			commit
		done
		git rm -q far/old; commit; git config uploadpack.allowFilter true
		git clone -q --filter=blob:none --sparse "file://$PWD" clone; cd clone; git sparse-checkout set sub
		git config remote.origin.uploadpack "echo >>'$PWD/../fetches'; git-upload-pack"`, "clone")
	t.Setenv("GIT_NO_LAZY_FETCH", "0")
	unchanged := testenv.Snapshot(r.Root)
	if got := exported(t, r, "HEAD~2"); got != "sub/a:old sub/a sub/b:old sub/b sub/file:first" {
		t.Errorf("got %s", got)
	}
	check(t, unchanged())
	l, err := r.List(t.Context())
	check(t, err)
	if !l.NotFetched || len(l.sparse) > 0 {
		t.Errorf("listing: %+v", l)
	}
	if log := testenv.Read(t, filepath.Join(r.Root, "..", "fetches")); log != "\n" {
		t.Errorf("the log of fetches is %q, want one empty line", log)
	}
}

func TestExportDownloadsOnlyLFSFilesInWorkingTree(t *testing.T) {
	const pointer = "version https://git-lfs.github.com/spec/v1"
	r := openRepo(t, `
		for name in had lacked also-lacked gone; do echo `+pointer+` >$name.bin; done
		echo '*.bin filter=lfs' >.gitattributes; commit
		git config filter.lfs.smudge 'echo content'; git config filter.lfs.required true
		echo content >had.bin; rm gone.bin`, ".")
	const want = "also-lacked.bin:pointer gone.bin:pointer had.bin:content lacked.bin:pointer sub/file:first"
	if got := strings.ReplaceAll(exported(t, r, "HEAD"), pointer, "pointer"); got != want {
		t.Errorf("got %s", got)
	}
}

func TestList(t *testing.T) {
	r := openRepo(t, `printf '*.log\nout\n' >.gitignore; mkdir out; touch out/a out/b sub/a.log 'not tracked'`, ".")
	l, err := r.List(t.Context())
	check(t, err)
	slices.Sort(l.Files)
	if want := []string{".gitignore", "not tracked", "sub/file"}; !slices.Equal(l.Files, want) {
		t.Errorf("Files = %q, want %q", l.Files, want)
	}
	if want := []string{"out", "sub/a.log"}; !slices.Equal(l.Ignored, want) {
		t.Errorf("Ignored = %q, want %q", l.Ignored, want)
	}
}

func TestExportWritesWholeCommitAndLeavesRepoUnchanged(t *testing.T) {
	r := openRepo(t, `
		echo 'sub export-ignore' >.gitattributes; commit
		echo staged >sub/file; touch new; git add .`, ".")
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
