package tree

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
)

// Contents are a digest of each file, link and folder of a copy, by its path from the root.
type Contents map[string]string

// Contents reads c, and keeps the result for RemoveAdded. Call it before anything has run there.
func (c *Copy) Contents() (Contents, error) {
	contents := Contents{}
	err := c.Walk(func(path string, entry fs.DirEntry, err error) error {
		if err == nil {
			name, _ := Below(c.Root, path)
			contents[name], err = digest(path, entry)
		}
		return err
	})
	c.contents = contents
	return contents, err
}

// RemoveAdded removes what runs have added to c. One that was stopped has not cleaned
// up, and a lock file or a folder that it left could fail the next.
func (c *Copy) RemoveAdded() error {
	return errors.Join(c.removeTemporary(), c.Walk(func(path string, entry fs.DirEntry, err error) error {
		name, _ := Below(c.Root, path)
		mayBeCopied := func(p ignoredPath) bool { return Contains(p.name, name) || Contains(name, p.name) }
		if err != nil || c.contents[name] != "" || slices.ContainsFunc(c.large, mayBeCopied) {
			return err
		}
		if err := os.RemoveAll(path); err != nil || !entry.IsDir() {
			return err
		}
		return fs.SkipDir
	}))
}

func digest(path string, entry fs.DirEntry) (string, error) {
	info, err := entry.Info()
	switch {
	case err != nil || entry.IsDir():
		return "folder", err
	case entry.Type()&fs.ModeSymlink != 0:
		target, err := os.Readlink(path)
		return "link to " + target, err
	}
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, f)
	return fmt.Sprintf("%x %t", hash.Sum(nil), info.Mode()&0o100 != 0), err
}

// Differences returns the sorted paths that only one has, or that differ.
func (c Contents) Differences(other Contents) (paths []string) {
	for path, sum := range c {
		if other[path] != sum {
			paths = append(paths, path)
		}
	}
	for path := range other {
		if c[path] == "" {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}
