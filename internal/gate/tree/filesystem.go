package tree

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
)

// A fileSystem is a kind of file system, such as ext4. The zero value is an unknown kind.
type fileSystem struct {
	kind     uint32
	inMemory bool
}

// parentsForCopies returns the folders that could hold the copies of the tree at root, best first.
//
// File operations cost what the file system makes them cost: on a tmpfs, an fsync is free.
// So the tree's own kind is best, and then any that is on a disk if the tree is.
func parentsForCopies(root, temp string) []string {
	cache, _ := os.UserCacheDir()
	parents := []string{temp, cache, "/var/tmp", filepath.Dir(root)}
	parents = slices.DeleteFunc(parents, func(dir string) bool { return dir != temp && !Exists(dir) })
	wanted := fileSystemOf(root)
	rank := func(dir string) int {
		switch found := fileSystemOf(dir); {
		case found == wanted:
			return 0
		case found.inMemory == wanted.inMemory:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(parents, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	return parents
}

// OnOtherFileSystem reports whether no folder on the tree's kind of file system could hold the copies.
func (s *Source) OnOtherFileSystem() bool {
	return fileSystemOf(s.copies.Path()) != fileSystemOf(s.Root)
}
