package git

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Export writes the files of commit to dir, submodules included. It goes
// through an index of its own, as git archive would obey export-ignore.
func (r Repo) Export(ctx context.Context, commit, dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	index := dir + ".boardbench-index"
	defer os.Remove(index)
	for _, args := range [][]string{{"read-tree", commit}, {"checkout-index", "--all", "--prefix=" + filepath.ToSlash(dir) + "/"}} {
		if _, err := r.gitWith(ctx, []string{"GIT_INDEX_FILE=" + index}, args...); err != nil {
			return err
		}
	}
	entries, err := r.list(ctx, "ls-tree", "-r", "-z", commit)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		link, isSubmodule := strings.CutPrefix(entry, "160000 commit ")
		pinned, path, _ := strings.Cut(link, "\t")
		if sub, ok := r.submodule(path); isSubmodule && ok {
			if err := sub.Export(ctx, pinned, filepath.Join(dir, path)); err != nil {
				return err
			}
		}
	}
	return nil
}

// Snapshot copies the working tree to dir as it is now, with its untracked
// files, so that later edits and the benchmarks' own writes do not meet.
func (r Repo) Snapshot(ctx context.Context, dir string) error {
	paths, err := r.list(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--deduplicate")
	if err != nil {
		return err
	}
	for _, path := range paths {
		if sub, ok := r.submodule(path); ok {
			err = sub.Snapshot(ctx, filepath.Join(dir, path))
		} else {
			err = copyFile(filepath.Join(r.Root, path), filepath.Join(dir, path))
		}
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

// LinkIgnored links the files that git ignores into a copy that lacks them.
// They may be downloaded test data, and may be far too large to copy.
func (r Repo) LinkIgnored(ctx context.Context, dir string) error {
	paths, err := r.list(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	for _, path := range paths {
		// Where this fails the copy has its own, or a build will name what is missing.
		_ = os.MkdirAll(filepath.Dir(filepath.Join(dir, path)), 0o777)
		_ = os.Symlink(filepath.Join(r.Root, path), filepath.Join(dir, path))
	}
	return err
}

func (r Repo) submodule(path string) (Repo, bool) {
	root := filepath.Join(r.Root, path)
	_, err := os.Lstat(filepath.Join(root, ".git"))
	return Repo{Root: root}, err == nil
}

func copyFile(from, to string) error {
	info, err := os.Lstat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // deleted, but not yet committed
	}
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(to), 0o777)); err != nil {
		return err
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		target, err := os.Readlink(from)
		if err != nil {
			return err
		}
		return os.Symlink(target, to)
	}
	if !info.Mode().IsRegular() {
		return nil
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
