package git

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// isPartial reports whether r is a clone that fetches files only when they are needed.
func (r Repo) isPartial(ctx context.Context) bool {
	_, err := r.git(ctx, "config", "--get-regexp", `^(remote\..*\.promisor|extensions\.partialclone)$`)
	return err == nil
}

// withinCheckout drops the entries that a sparse checkout excludes, and those in
// a directory that it excludes entirely.
func (r Repo) withinCheckout(ctx context.Context, entries []entry) ([]entry, error) {
	onDisk, sparse, err := r.tracked(ctx)
	included := map[string]bool{}
	markWithParents := func(entries []entry, value bool) {
		for _, e := range entries {
			for name := e.path; name != "."; name = path.Dir(name) {
				included[name] = value
			}
		}
	}
	markWithParents(sparse, false)
	markWithParents(onDisk, true) // last, so that a directory with both kinds is included
	return slices.DeleteFunc(entries, func(e entry) bool {
		for name := e.path; name != "."; name = path.Dir(name) {
			if isIncluded, ok := included[name]; ok {
				return !isIncluded
			}
		}
		return false
	}), err
}

// fetchMissing fetches the missing objects of entries into objectDir in one
// request, and returns a Repo that can read them. By itself, git would make a
// request for each object and store it in the user's repository.
func (r Repo) fetchMissing(ctx context.Context, entries []entry, objectDir string) (Repo, error) {
	userObjects, err := r.git(ctx, "rev-parse", "--path-format=absolute", "--git-path", "objects")
	if err != nil {
		return r, err
	}
	infoDir := filepath.Join(objectDir, "info")
	if err := os.MkdirAll(infoDir, 0o777); err != nil {
		return r, err
	}
	if err := os.WriteFile(filepath.Join(infoDir, "alternates"), []byte(userObjects+"\n"), 0o666); err != nil {
		return r, err
	}
	var wanted strings.Builder
	for _, e := range entries {
		if e.mode != submoduleMode {
			wanted.WriteString(e.object + "\n")
		}
	}
	r = r.withEnv("GIT_OBJECT_DIRECTORY=" + objectDir)
	// pack-objects runs only for its side effect: it fetches all missing objects at once.
	_, err = r.gitWithInput(ctx, wanted.String(), "-c", "maintenance.auto=false",
		"pack-objects", "--quiet", "--window=0", "--compression=0", filepath.Join(objectDir, "unused"))
	return r, err
}
