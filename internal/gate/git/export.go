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

// An entry is one line of output from ls-tree or ls-files --stage.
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
		metadata, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(metadata) // mode, type, object
		entries = append(entries, entry{mode: fields[0], object: fields[2], path: name})
	}
	if r.isPartial(ctx) {
		entries, err = r.withinCheckout(ctx, entries)
		if err != nil {
			return nil, err
		}
	}
	return r.exportEntries(ctx, entries, commit, dir)
}

// exportEntries is Export for the given entries. commit supplies .gitmodules.
func (r Repo) exportEntries(ctx context.Context, entries []entry, commit, dir string) (absent []string, err error) {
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
		sub, ok := r.findSubmodule(ctx, e, commit, target)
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

// checkOut writes entries to dir through a temporary index. It avoids git
// archive, which would skip the files marked export-ignore.
func (r Repo) checkOut(ctx context.Context, entries []entry, dir string) error {
	var indexInfo strings.Builder
	for _, e := range entries {
		indexInfo.WriteString(e.mode + " " + e.object + "\t" + e.path + "\x00")
	}
	index := dir + ".boardbench-index"
	defer os.Remove(index)
	objectDir := dir + ".boardbench-objects"
	defer os.RemoveAll(objectDir)

	private := r.withEnv("GIT_INDEX_FILE=" + index)
	private.options = []string{"-c", "core.sparseCheckout=false"}
	if r.isPartial(ctx) {
		var err error
		private, err = private.fetchMissing(ctx, entries, objectDir)
		if err != nil {
			return err
		}
	}
	if _, err := private.gitWithInput(ctx, indexInfo.String(), "update-index", "-z", "--index-info"); err != nil {
		return err
	}
	checkOut := []string{"checkout-index", "--force", "--prefix=" + filepath.ToSlash(dir) + "/"}
	if _, err := private.git(ctx, slices.Concat(withoutLFS, checkOut, []string{"--all"})...); err != nil {
		return err
	}
	lfsFiles, err := private.downloadedLFSFiles(ctx)
	if len(lfsFiles) > 0 {
		_, err = private.gitWithInput(ctx, strings.Join(lfsFiles, "\x00"), append(checkOut, "-z", "--stdin")...)
	}
	return err
}

// findSubmodule returns the repository that has the commit of submodule e. A
// submodule that has since been removed or moved is still under .git/modules.
func (r Repo) findSubmodule(ctx context.Context, e entry, commit, workTree string) (Repo, bool) {
	var candidates []Repo
	if sub, ok := r.nestedRepo(e.path); ok {
		candidates = append(candidates, sub)
	}
	const pathKeys = `^submodule\..*\.path$`
	settings, _ := r.list(ctx, "config", "-z", "--blob", commit+":.gitmodules", "--get-regexp", pathKeys)
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "\n")
		if value != e.path {
			continue
		}
		name := strings.TrimSuffix(strings.TrimPrefix(key, "submodule."), ".path")
		for _, flag := range []string{"--git-dir", "--git-common-dir"} {
			gitDir, _ := r.git(ctx, "rev-parse", "--path-format=absolute", flag)
			moduleDir := filepath.Join(gitDir, "modules", name)
			sub := Repo{Root: workTree}.withEnv("GIT_DIR="+moduleDir, "GIT_WORK_TREE="+workTree)
			candidates = append(candidates, sub)
		}
	}
	for _, sub := range candidates {
		if _, err := sub.Commit(ctx, e.object); err == nil {
			return sub, true
		}
	}
	return Repo{}, false
}

// nestedRepo returns the repository that is checked out at a path in r, if any.
func (r Repo) nestedRepo(name string) (Repo, bool) {
	root := filepath.Join(r.Root, name)
	info, err := os.Lstat(root)
	_, gitErr := os.Lstat(filepath.Join(root, ".git"))
	return Repo{Root: root}, err == nil && info.IsDir() && gitErr == nil
}
