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

// withinCheckout leaves out the entries that a sparse checkout keeps off the disk,
// and those in a folder of which it has nothing.
func (r Repo) withinCheckout(ctx context.Context, entries []entry) ([]entry, error) {
	onDisk, sparse, err := r.tracked(ctx)
	isOnDisk := map[string]bool{}
	for i, e := range slices.Concat(sparse, onDisk) {
		for name := e.path; name != "."; name = path.Dir(name) {
			isOnDisk[name] = i >= len(sparse)
		}
	}
	return slices.DeleteFunc(entries, func(e entry) bool {
		for name := e.path; name != "."; name = path.Dir(name) {
			if is, known := isOnDisk[name]; known {
				return !is
			}
		}
		return false
	}), err
}

// fetchMissing returns r with the files of entries at hand. They come in one request
// and go to the folder objects, where git would make one for each and keep them.
func (r Repo) fetchMissing(ctx context.Context, entries []entry, objects string) (Repo, error) {
	users, err := r.git(ctx, "rev-parse", "--path-format=absolute", "--git-path", "objects")
	if err != nil {
		return r, err
	}
	if err := os.MkdirAll(filepath.Join(objects, "info"), 0o777); err != nil {
		return r, err
	}
	if err := os.WriteFile(filepath.Join(objects, "info", "alternates"), []byte(users+"\n"), 0o666); err != nil {
		return r, err
	}
	var wanted strings.Builder
	for _, e := range entries {
		if e.mode != submoduleMode {
			wanted.WriteString(e.object + "\n")
		}
	}
	r = r.with("GIT_OBJECT_DIRECTORY=" + objects)
	// Of the commands that take a list of objects, this one fetches all that it lacks at once.
	_, err = r.feed(ctx, wanted.String(), "-c", "maintenance.auto=false", "pack-objects", "--quiet", "--window=0", "--compression=0", filepath.Join(objects, "unused"))
	return r, err
}
