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

// A File is a path and what it is to hold.
type File struct {
	Path string
	Data []byte
}

// Write replaces the file at path, creating its folder if need be.
func Write(path string, data []byte) error { return WriteAll(File{path, data}) }

// WriteAll stages every file beside its place before it replaces any, so that a
// full disk leaves the old set as it was. It follows symbolic links, and writes
// straight to a device or a pipe, which cannot be replaced.
func WriteAll(files ...File) error {
	var moves [][2]string
	defer func() {
		for _, move := range moves {
			_ = os.Remove(move[0]) // gone already, unless something failed
		}
	}()
	var streams []File
	for _, f := range files {
		place, replaceable, err := placeOf(f.Path)
		if err == nil && !replaceable {
			streams = append(streams, f)
			continue
		}
		if err == nil {
			staged := filepath.Join(filepath.Dir(place), "."+rand.Text()[:12]+".tmp")
			moves = append(moves, [2]string{staged, place})
			err = stage(staged, place, f.Data)
		}
		if err != nil {
			return fmt.Errorf("cannot write %s: %w", f.Path, cause(err))
		}
	}
	for _, f := range streams {
		if err := write(f.Path, os.O_APPEND, f.Data, func(*os.File) error { return nil }); err != nil {
			return fmt.Errorf("cannot write %s: %w", f.Path, cause(err))
		}
	}
	for _, move := range moves {
		if err := os.Rename(move[0], move[1]); err != nil {
			return err
		}
	}
	return nil
}

// placeOf follows the links at the end of path, even to a file that does not exist yet.
func placeOf(path string) (place string, replaceable bool, err error) {
	const mostLinks = 40
	for range mostLinks {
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
			return path, false, nil // an open file, as /dev/stdout is
		case info.Mode().Type() != fs.ModeSymlink:
			return path, info.Mode().IsRegular(), nil
		}
		if path, err = os.Readlink(path); err != nil {
			return "", false, err
		}
		if !filepath.IsAbs(path) {
			path = dir + string(filepath.Separator) + path
		}
	}
	return "", false, errors.New("its links go round in a circle")
}

// stage leaves a new file's permissions to the umask, and gives a replacement those of the old file.
func stage(staged, place string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(place), 0o777); err != nil {
		return err
	}
	return write(staged, os.O_CREATE|os.O_EXCL, data, func(f *os.File) error {
		if old, err := os.Stat(place); err == nil {
			return errors.Join(f.Chmod(old.Mode().Perm()), f.Sync())
		}
		return f.Sync()
	})
}

func write(path string, flags int, data []byte, finish func(*os.File) error) error {
	f, err := os.OpenFile(path, os.O_WRONLY|flags, 0o666)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, finish(f), f.Close())
}

// cause drops the staged file's name, which means nothing to the user.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
