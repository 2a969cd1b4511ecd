//go:build !linux

package tree

// fileSystemOf tells no kinds apart. The temporary folders of macOS and Windows are on the system's disk.
func fileSystemOf(string) fileSystem { return fileSystem{} }
