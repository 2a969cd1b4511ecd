package git

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
)

// withoutLFS makes a checkout write Git LFS pointers instead of their content.
var withoutLFS = []string{"-c", "filter.lfs.process=", "-c", "filter.lfs.smudge=", "-c", "filter.lfs.required=false"}

// downloadedLFSFiles returns the Git LFS files in the index, except those for
// which the working tree has only a pointer. A file that is missing from the
// working tree is treated like the majority of the others.
func (r Repo) downloadedLFSFiles(ctx context.Context) ([]string, error) {
	names, err := r.list(ctx, "ls-files", "-z", "--", ":(attr:filter=lfs)")
	isPointer := map[string]bool{}
	var pointers, downloaded int
	for _, name := range names {
		pointer, err := isLFSPointer(filepath.Join(r.Root, name))
		if err != nil {
			continue
		}
		isPointer[name] = pointer
		if pointer {
			pointers++
		} else {
			downloaded++
		}
	}
	return slices.DeleteFunc(names, func(name string) bool {
		if pointer, ok := isPointer[name]; ok {
			return pointer
		}
		return pointers > downloaded
	}), err
}

func isLFSPointer(path string) (bool, error) {
	const header = "version https://git-lfs.github.com/spec/"
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, int64(len(header))))
	return string(text) == header, err
}
