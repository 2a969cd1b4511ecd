// Package atomicfile writes files whole or not at all.
package atomicfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A File is a path and the data to write to it.
type File struct {
	Path string
	Data []byte
}

// Write replaces the file at path, creating its folder if need be.
func Write(path string, data []byte) error { return WriteAll(File{path, data}) }

// CheckFolder returns an error if files cannot be written to dir, which need not exist yet.
// It leaves nothing behind. Call it before work whose results would otherwise be lost.
func CheckFolder(dir string) error {
	existing := filepath.Clean(dir)
	for existing != filepath.Dir(existing) {
		if _, err := os.Lstat(existing); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		existing = filepath.Dir(existing)
	}
	f, err := os.CreateTemp(existing, ".*.tmp")
	if err != nil {
		return writeError(dir, err)
	}
	return errors.Join(f.Close(), os.Remove(f.Name()))
}

// A stagedFile is a temporary file that will be renamed to target.
type stagedFile struct{ temp, target string }

// WriteAll writes every file to a temporary file beside its target before it replaces any,
// so that a full disk leaves all the old files intact. It follows symbolic links, and writes
// directly to a device or a pipe, which cannot be replaced.
func WriteAll(files ...File) error {
	var staged []stagedFile
	defer func() {
		for _, s := range staged {
			_ = os.Remove(s.temp) // already renamed, unless something failed
		}
	}()
	var streams []File
	for _, f := range files {
		target, replaceable, err := resolveTarget(f.Path)
		if err != nil {
			return writeError(f.Path, err)
		}
		if !replaceable {
			streams = append(streams, f)
			continue
		}
		temp := filepath.Join(filepath.Dir(target), "."+rand.Text()[:12]+".tmp")
		staged = append(staged, stagedFile{temp: temp, target: target})
		if err := stage(temp, target, f.Data); err != nil {
			return writeError(f.Path, err)
		}
	}
	for _, f := range streams {
		if err := write(f.Path, os.O_APPEND, f.Data, func(*os.File) error { return nil }); err != nil {
			return writeError(f.Path, err)
		}
	}
	for _, s := range staged {
		if err := os.Rename(s.temp, s.target); err != nil {
			return err
		}
	}
	return nil
}

// resolveTarget follows the symbolic links at the end of path, even to a file that does not exist yet.
// The target is replaceable if it is a regular file or does not exist.
func resolveTarget(path string) (target string, replaceable bool, err error) {
	const maxLinks = 40
	for range maxLinks {
		dir, name := filepath.Split(path)
		if resolved, err := filepath.EvalSymlinks(cmp.Or(dir, ".")); err == nil {
			dir = resolved
		}
		path = filepath.Join(dir, name)
		info, err := os.Lstat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return path, true, nil
		case err != nil:
			return "", false, err
		case info.IsDir():
			return "", false, errors.New("it is a folder")
		case filepath.Base(dir) == "fd" && (dir == "/dev/fd" || strings.HasPrefix(dir, "/proc/")):
			return path, false, nil // an open file descriptor, such as /dev/stdout
		case info.Mode().Type() != fs.ModeSymlink:
			return path, info.Mode().IsRegular(), nil
		}
		path, err = os.Readlink(path)
		if err != nil {
			return "", false, err
		}
		if !filepath.IsAbs(path) {
			path = dir + string(filepath.Separator) + path
		}
	}
	return "", false, errors.New("too many levels of symbolic links")
}

// stage writes data to temp. The file gets target's permissions if target exists, and the umask's otherwise.
func stage(temp, target string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	return write(temp, os.O_CREATE|os.O_EXCL, data, func(f *os.File) error {
		if old, err := os.Stat(target); err == nil {
			return errors.Join(f.Chmod(old.Mode().Perm()), f.Sync())
		}
		return f.Sync()
	})
}

func write(path string, flags int, data []byte, beforeClose func(*os.File) error) error {
	f, err := os.OpenFile(path, os.O_WRONLY|flags, 0o666)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, beforeClose(f), f.Close())
}

// writeError reports a failure to write path. It omits the temporary file's name, which means nothing to the user.
func writeError(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
