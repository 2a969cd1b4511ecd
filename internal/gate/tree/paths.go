package tree

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
)

// Below returns path relative to dir, and reports whether path is dir or inside it.
func Below(dir, path string) (string, bool) {
	rel, err := filepath.Rel(dir, path)
	return rel, err == nil && filepath.IsLocal(rel)
}

// Contains reports whether path is dir or inside it.
func Contains(dir, path string) bool {
	_, ok := Below(dir, path)
	return ok
}

// Abs returns path if it is absolute, and otherwise joins it to dir.
func Abs(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// Exists reports whether path exists, following symlinks.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Resolve is like filepath.EvalSymlinks, but accepts missing files and dangling symlinks.
func Resolve(path string) string {
	for {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return resolved
		}
		path = filepath.Clean(path)
		if filepath.Dir(path) == path {
			return path
		}
		path = filepath.Join(Resolve(filepath.Dir(path)), filepath.Base(path))
		target, err := os.Readlink(path)
		if err != nil || isLoop(path) {
			return path
		}
		path = Abs(filepath.Dir(path), target)
	}
}

func isLoop(link string) bool {
	_, err := os.Stat(link)
	return errors.Is(err, syscall.ELOOP)
}

// SymlinksIn returns every symlink that is followed in resolving path.
func SymlinksIn(path string) (links []string) {
	for path = filepath.Clean(path); filepath.Dir(path) != path; path = filepath.Dir(path) {
		if target, err := os.Readlink(path); err == nil && !isLoop(path) {
			dir := Resolve(filepath.Dir(path))
			links = append(links, filepath.Join(dir, filepath.Base(path)))
			links = append(links, SymlinksIn(Abs(dir, target))...)
		}
	}
	return links
}
