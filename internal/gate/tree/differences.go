package tree

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/boardbench/boardbench/internal/sys/seq"
)

// Contents maps the relative path of each file, symlink and directory of a copy to its digest.
type Contents map[string]string

const dirDigest = "folder"

// HasFile reports whether name is a file or a symlink, and not a directory.
func (c Contents) HasFile(name string) bool { return c[name] != "" && c[name] != dirDigest }

// Contents digests c, and keeps the result for RemoveAdded. Call it before anything runs in c.
func (c *Copy) Contents() (Contents, error) {
	contents := Contents{}
	err := c.Walk(func(path string, entry fs.DirEntry) (err error) {
		name, _ := Below(c.Root, path)
		contents[name], err = digest(path, entry)
		return err
	})
	c.contents = contents
	return contents, err
}

// RemoveAdded removes the files that benchmarks have added to c. A killed process
// does not clean up, and a leftover lock file or directory could fail the next run.
func (c *Copy) RemoveAdded() error {
	tempErr := c.removeTemporary()
	walkErr := c.Walk(func(path string, entry fs.DirEntry) error {
		name, _ := Below(c.Root, path)
		if c.contents[name] != "" || c.overlapsLargePath(name) {
			return nil
		}
		if err := os.RemoveAll(path); err != nil {
			return err
		}
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	return errors.Join(tempErr, walkErr)
}

// overlapsLargePath reports whether name may have been created by a copy on demand.
func (c *Copy) overlapsLargePath(name string) bool {
	return slices.ContainsFunc(c.large, func(p ignoredPath) bool {
		return Contains(p.name, name) || Contains(name, p.name)
	})
}

func digest(path string, entry fs.DirEntry) (string, error) {
	info, err := entry.Info()
	switch {
	case err != nil || entry.IsDir():
		return dirDigest, err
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
	executable := info.Mode()&0o100 != 0
	return fmt.Sprintf("%x %t", hash.Sum(nil), executable), err
}

// Differences returns the sorted paths that differ between c and other, or that only one has.
func (c Contents) Differences(other Contents) []string {
	paths := seq.Union(slices.Collect(maps.Keys(c)), slices.Collect(maps.Keys(other)))
	return seq.Filter(paths, func(path string) bool { return c[path] != other[path] })
}
