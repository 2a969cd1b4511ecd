// Package atomicfile writes files whole or not at all.
package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// A File is a path and what it is to hold.
type File struct {
	Path string
	Data []byte
}

// Write replaces the file at path, creating its folder if need be.
func Write(path string, data []byte) error { return WriteAll(File{path, data}) }

// WriteAll stages every file beside its path before it replaces any, so that a
// full disk leaves the old set as it was.
func WriteAll(files ...File) error {
	staged := make([]string, 0, len(files))
	defer func() {
		for _, name := range staged {
			_ = os.Remove(name) // gone already, unless something failed
		}
	}()
	for _, f := range files {
		name, err := stage(f)
		if name != "" {
			staged = append(staged, name)
		}
		if err != nil {
			return fmt.Errorf("cannot write %s: %w", f.Path, cause(err))
		}
	}
	for i, f := range files {
		if err := os.Rename(staged[i], f.Path); err != nil {
			return err
		}
	}
	return nil
}

func stage(f File) (string, error) {
	if info, err := os.Stat(f.Path); err == nil && !info.Mode().IsRegular() {
		return "", errors.New("it is not a regular file")
	}
	dir := filepath.Dir(f.Path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	temp, err := os.CreateTemp(dir, "."+filepath.Base(f.Path)+".*")
	if err != nil {
		return "", err
	}
	_, err = temp.Write(f.Data)
	return temp.Name(), errors.Join(err, temp.Chmod(0o644), temp.Sync(), temp.Close())
}

// cause drops the staged file's name, which means nothing to the user.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
