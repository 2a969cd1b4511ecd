package tree

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// snapshot copies the working tree as it is now, so that the user may go on editing.
func (c *Copy) snapshot(ctx context.Context) error {
	listing := c.source.listing
	absent, err := listing.ExportSparse(ctx, c.Root)
	if err != nil {
		return err
	}
	c.Absent = slices.Concat(listing.Absent, absent)
	isPlain := map[string]bool{}
	for _, name := range listing.Files {
		from, to := filepath.Join(c.source.Root, name), filepath.Join(c.Root, name)
		// The index still lists the files of a folder that a link has replaced.
		dir := filepath.Dir(from)
		if _, known := isPlain[dir]; !known {
			isPlain[dir] = Resolve(dir) == dir
		}
		_, err := os.Lstat(from)
		if c.source.contains(from) || !isPlain[dir] || err != nil && !errors.Is(err, fs.ErrPermission) {
			continue
		}
		if err := errors.Join(copyEntry(from, to), ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

// copyEntry copies a file, or a link as it is. It passes over sockets and the like.
func copyEntry(from, to string) error {
	info, err := os.Lstat(from)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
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
	_, err = io.Copy(target, source) // a clone, on Linux file systems that have them
	return errors.Join(err, target.Close())
}

// copyAll copies a file or folder from outside git. What the copy has already, it keeps.
func (c *Copy) copyAll(ctx context.Context, from, to string) error {
	return c.source.walk(from, func(path string, entry fs.DirEntry) error {
		rel, _ := Below(from, path)
		target := filepath.Join(to, rel)
		existing, err := os.Lstat(target)
		switch taken := !errors.Is(err, fs.ErrNotExist); {
		case ctx.Err() != nil:
			return ctx.Err()
		case taken && entry.IsDir() && (err != nil || !existing.IsDir()):
			return fs.SkipDir
		case taken:
			return nil
		case entry.IsDir():
			return os.MkdirAll(target, 0o777)
		case entry.Type()&fs.ModeSymlink != 0:
			destination, err := os.Readlink(path)
			if err != nil {
				return err
			}
			return c.linkTo(ctx, path, destination, target)
		}
		err = copyEntry(path, target)
		if errors.Is(err, fs.ErrPermission) || errors.Is(err, fs.ErrNotExist) {
			return nil // go test could not have read it either
		}
		return err
	})
}

// walk visits what can be read of root. It passes over .git, which may name
// the user's repository, and the scratch, which may lie in the tree.
func (s *Source) walk(root string, visit func(path string, entry fs.DirEntry) error) error {
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err == nil && entry.Name() != ".git" && !slices.Contains(s.folders(), path):
			return visit(path, entry)
		case entry != nil && entry.IsDir():
			return fs.SkipDir
		}
		return nil
	})
}

// Walk is filepath.WalkDir for c's files, which its repository is not among.
func (c *Copy) Walk(visit fs.WalkDirFunc) error {
	repository := filepath.Join(c.Root, ".git")
	return filepath.WalkDir(c.Root, func(path string, entry fs.DirEntry, err error) error {
		if path == repository {
			return fs.SkipDir
		}
		return visit(path, entry, err)
	})
}

// TakeFrom replaces the entries of a folder that wanted accepts with those that another copy has.
func (c *Copy) TakeFrom(other *Copy, folder string, wanted func(name string) bool) error {
	from, to := filepath.Join(other.Root, folder), filepath.Join(c.Root, folder)
	mine, err := os.ReadDir(to)
	for _, entry := range mine {
		if wanted(entry.Name()) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(to, entry.Name())))
		}
	}
	theirs, readErr := os.ReadDir(from)
	for _, top := range theirs {
		if wanted(top.Name()) {
			err = errors.Join(err, c.source.walk(filepath.Join(from, top.Name()), func(path string, _ fs.DirEntry) error {
				rel, _ := Below(from, path)
				return copyEntry(path, filepath.Join(to, rel)) // its links are relative, and stay inside
			}))
		}
	}
	return errors.Join(err, readErr)
}
