package tree

import "golang.org/x/sys/unix"

func fileSystemOf(path string) fileSystem {
	var info unix.Statfs_t
	if unix.Statfs(path, &info) != nil {
		return fileSystem{}
	}
	kind := uint32(info.Type)
	return fileSystem{kind: kind, inMemory: kind == unix.TMPFS_MAGIC || kind == unix.RAMFS_MAGIC}
}
