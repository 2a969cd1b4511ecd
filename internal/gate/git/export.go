package git

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const submoduleMode = "160000"

// An entry is a line of ls-tree or of ls-files --stage.
type entry struct{ mode, object, path string }

// Export writes the files of commit to dir, submodules included. It returns the
// submodules that were never fetched.
func (r Repo) Export(ctx context.Context, commit, dir string) (absent []string, err error) {
	lines, err := r.list(ctx, "ls-tree", "-r", "-z", "--full-tree", commit)
	if err != nil {
		return nil, err
	}
	var entries []entry
	for _, line := range lines {
		about, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(about) // mode, type, object
		entries = append(entries, entry{fields[0], fields[2], name})
	}
	if r.isPartial(ctx) {
		if entries, err = r.withinCheckout(ctx, entries); err != nil {
			return nil, err
		}
	}
	return r.write(ctx, entries, commit, dir)
}

func (r Repo) write(ctx context.Context, entries []entry, commit, dir string) (absent []string, err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	if err := r.checkOut(ctx, entries, dir); err != nil {
		return nil, err
	}
	for _, e := range entries {
		if e.mode != submoduleMode {
			continue
		}
		target := filepath.Join(dir, e.path)
		sub, ok := r.submoduleWith(ctx, e, commit, target)
		if !ok {
			absent = append(absent, e.path)
			continue
		}
		nested, err := sub.Export(ctx, e.object, target)
		if err != nil {
			return nil, err
		}
		for _, name := range nested {
			absent = append(absent, path.Join(e.path, name))
		}
	}
	return absent, nil
}

// checkOut goes through an index of its own, as git archive would obey export-ignore.
func (r Repo) checkOut(ctx context.Context, entries []entry, dir string) error {
	var info strings.Builder
	for _, e := range entries {
		info.WriteString(e.mode + " " + e.object + "\t" + e.path + "\x00")
	}
	index, objects := dir+".boardbench-index", dir+".boardbench-objects"
	defer os.Remove(index)
	defer os.RemoveAll(objects)
	private := r.with("GIT_INDEX_FILE=" + index)
	private.options = []string{"-c", "core.sparseCheckout=false"}
	if r.isPartial(ctx) {
		var err error
		if private, err = private.fetchMissing(ctx, entries, objects); err != nil {
			return err
		}
	}
	if _, err := private.feed(ctx, info.String(), "update-index", "-z", "--index-info"); err != nil {
		return err
	}
	checkOut := []string{"checkout-index", "--force", "--prefix=" + filepath.ToSlash(dir) + "/"}
	if _, err := private.git(ctx, slices.Concat(withoutLFS, checkOut, []string{"--all"})...); err != nil {
		return err
	}
	large, err := private.downloadedLFSFiles(ctx)
	if len(large) > 0 {
		_, err = private.feed(ctx, strings.Join(large, "\x00"), append(checkOut, "-z", "--stdin")...)
	}
	return err
}

// submoduleWith finds the repository that has a submodule's commit. One that
// was removed or moved since is still under .git/modules.
func (r Repo) submoduleWith(ctx context.Context, e entry, commit, workTree string) (Repo, bool) {
	var candidates []Repo
	if sub, ok := r.checkedOut(e.path); ok {
		candidates = append(candidates, sub)
	}
	settings, _ := r.list(ctx, "config", "-z", "--blob", commit+":.gitmodules", "--get-regexp", `^submodule\..*\.path$`)
	for _, setting := range settings {
		if key, value, _ := strings.Cut(setting, "\n"); value == e.path {
			name := strings.TrimSuffix(strings.TrimPrefix(key, "submodule."), ".path")
			for _, which := range []string{"--git-dir", "--git-common-dir"} {
				gitDir, _ := r.git(ctx, "rev-parse", "--path-format=absolute", which)
				candidates = append(candidates, Repo{Root: workTree}.with("GIT_DIR="+filepath.Join(gitDir, "modules", name), "GIT_WORK_TREE="+workTree))
			}
		}
	}
	for _, sub := range candidates {
		if _, err := sub.Commit(ctx, e.object); err == nil {
			return sub, true
		}
	}
	return Repo{}, false
}

func (r Repo) checkedOut(name string) (Repo, bool) {
	root := filepath.Join(r.Root, name)
	info, err := os.Lstat(root)
	_, noGit := os.Lstat(filepath.Join(root, ".git"))
	return Repo{Root: root}, err == nil && info.IsDir() && noGit == nil
}
