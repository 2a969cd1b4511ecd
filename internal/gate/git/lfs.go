package git

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
)

// withoutLFS makes a checkout write the pointers of Git LFS as they are.
var withoutLFS = []string{"-c", "filter.lfs.process=", "-c", "filter.lfs.smudge=", "-c", "filter.lfs.required=false"}

// downloadedLFSFiles returns the files of the index that are in Git LFS, but for those
// that the working tree has only a pointer to. One that it lacks is like most others.
func (r Repo) downloadedLFSFiles(ctx context.Context) ([]string, error) {
	names, err := r.list(ctx, "ls-files", "-z", "--", ":(attr:filter=lfs)")
	isPointer, balance := map[string]bool{}, 0
	for _, name := range names {
		if is, err := isLFSPointer(filepath.Join(r.Root, name)); err == nil {
			isPointer[name] = is
			balance += map[bool]int{true: 1, false: -1}[is]
		}
	}
	return slices.DeleteFunc(names, func(name string) bool {
		is, known := isPointer[name]
		return is || !known && balance > 0
	}), err
}

func isLFSPointer(path string) (bool, error) {
	const start = "version https://git-lfs.github.com/spec/"
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, int64(len(start))))
	return string(text) == start, err
}
