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

// copyWorkingTree copies the working tree as it is now, so that the user may go on editing.
func (c *Copy) copyWorkingTree(ctx context.Context) error {
	listing := c.source.listing
	absent, err := listing.ExportSparse(ctx, c.Root)
	if err != nil {
		return err
	}
	c.Absent = slices.Concat(listing.Absent, absent)
	symlinkFree := map[string]bool{}
	for _, name := range listing.Files {
		from := filepath.Join(c.source.Root, name)
		to := filepath.Join(c.Root, name)
		// The index still lists the files of a directory that a symlink has replaced.
		dir := filepath.Dir(from)
		if _, known := symlinkFree[dir]; !known {
			symlinkFree[dir] = Resolve(dir) == dir
		}
		_, err := os.Lstat(from)
		deleted := err != nil && !errors.Is(err, fs.ErrPermission)
		if deleted || !symlinkFree[dir] || c.source.contains(from) {
			continue
		}
		if err := errors.Join(copyEntry(from, to), ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

// findEmptyDirs returns the empty directories of the working tree that are not ignored.
func (s *Source) findEmptyDirs() (names []string) {
	isIgnored := map[string]bool{}
	for _, p := range s.ignored {
		isIgnored[p.from] = true
	}
	_ = s.walk(s.Root, func(path string, entry fs.DirEntry) error {
		if !entry.IsDir() {
			return nil
		}
		if isIgnored[path] {
			return fs.SkipDir
		}
		if entries, err := os.ReadDir(path); err == nil && len(entries) == 0 {
			name, _ := Below(s.Root, path)
			names = append(names, name)
		}
		return nil
	})
	return names
}

// copyEntry copies a regular file or a symlink unchanged, and a directory without its contents.
// It skips sockets and other special files.
func copyEntry(from, to string) error {
	info, err := os.Lstat(from)
	if err != nil {
		return err
	}
	if info.IsDir() {
		return os.MkdirAll(to, 0o777)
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

// copyAll copies a file or directory that is not in git. It never overwrites a file in the copy.
func (c *Copy) copyAll(ctx context.Context, from, to string) error {
	return c.source.walk(from, func(path string, entry fs.DirEntry) error {
		rel, _ := Below(from, path)
		target := filepath.Join(to, rel)
		existing, err := os.Lstat(target)
		exists := !errors.Is(err, fs.ErrNotExist)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case exists && entry.IsDir() && (err != nil || !existing.IsDir()):
			return fs.SkipDir
		case exists:
			return nil
		case entry.Type()&fs.ModeSymlink != 0:
			linkTarget, err := os.Readlink(path)
			if err != nil {
				return err
			}
			return c.copyLink(ctx, path, linkTarget, target)
		}
		err = copyEntry(path, target)
		if err == nil && entry.Type().IsRegular() {
			err = c.backdate(target, entry)
		}
		if errors.Is(err, fs.ErrPermission) || errors.Is(err, fs.ErrNotExist) {
			return nil // go test could not have read it either
		}
		return err
	})
}

// backdate gives the copy of an ignored file the time of its original, or an earlier one.
// That makes it older than the files from git, so that make builds it again.
func (c *Copy) backdate(path string, original fs.DirEntry) error {
	modified := c.source.ignoredUntil
	if info, err := original.Info(); err == nil && info.ModTime().Before(modified) {
		modified = info.ModTime()
	}
	return os.Chtimes(path, modified, modified)
}

// walk visits the readable entries under root. It skips .git, which may refer to
// the user's repository, and the scratch directories, which may be inside the tree.
func (s *Source) walk(root string, visit func(path string, entry fs.DirEntry) error) error {
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err == nil && entry.Name() != ".git" && !slices.Contains(s.dirs(), path):
			return visit(path, entry)
		case entry != nil && entry.IsDir():
			return fs.SkipDir
		}
		return nil
	})
}

// Walk visits the entries of c, other than its .git directory and the subdirectories with a name in skip.
// It goes on past unreadable directories, and returns those errors at the end.
func (c *Copy) Walk(visit func(path string, entry fs.DirEntry) error, skip ...string) error {
	repository := filepath.Join(c.Root, ".git")
	var readErr error
	err := filepath.WalkDir(c.Root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			readErr = errors.Join(readErr, err)
			return nil
		case path == repository, entry.IsDir() && path != c.Root && slices.Contains(skip, entry.Name()):
			return fs.SkipDir
		}
		return visit(path, entry)
	})
	return errors.Join(err, readErr)
}

// ReplaceFrom replaces the wanted entries of dir, a relative path, with those of another copy.
func (c *Copy) ReplaceFrom(other *Copy, dir string, wanted func(name string) bool) error {
	from := filepath.Join(other.Root, dir)
	to := filepath.Join(c.Root, dir)
	existing, err := os.ReadDir(to)
	for _, entry := range existing {
		if wanted(entry.Name()) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(to, entry.Name())))
		}
	}
	copyOne := func(path string, _ fs.DirEntry) error {
		rel, _ := Below(from, path)
		// A copy's symlinks are relative and stay inside it, so they need no rewriting.
		return copyEntry(path, filepath.Join(to, rel))
	}
	replacements, readErr := os.ReadDir(from)
	for _, entry := range replacements {
		if wanted(entry.Name()) {
			err = errors.Join(err, c.source.walk(filepath.Join(from, entry.Name()), copyOne))
		}
	}
	return errors.Join(err, readErr)
}
