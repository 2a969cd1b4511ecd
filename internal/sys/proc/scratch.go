package proc

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A Scratch is a temporary folder for programs to work in. The caller must Remove it.
//
// It is locked for as long as its process lives. If that is killed, the next Scratch
// that is made in the same parent folder removes it.
type Scratch struct {
	dir    string
	unlock func() error
}

// marker is a file in every Scratch, which tells it from a folder of the user's with a similar name.
const marker = ".boardbench-scratch"

var errInUse = errors.New("the folder is in use")

// NewScratch creates a folder. It prefers GOTMPDIR, which users set when programs
// cannot be run from the default temporary folder.
func NewScratch() (Scratch, error) {
	parent := cmp.Or(os.Getenv("GOTMPDIR"), os.TempDir())
	s, err := create(parent, func(int) string { return "boardbench-" + rand.Text()[:10] })
	if err != nil {
		return s, err
	}
	return s, os.Mkdir(s.Path("tmp"), 0o700)
}

// NewShortScratch creates a folder in parent with a three-character name,
// because the path of a Unix socket in it is limited to about 100 bytes.
func NewShortScratch(parent string) (Scratch, error) {
	return create(parent, func(int) string { return "b" + rand.Text()[:2] })
}

// NewStableScratch creates a folder in parent that has the same path in every run
// with that key, unless a concurrent run is using the path.
func NewStableScratch(parent, key string) (Scratch, error) {
	digest := sha256.Sum256(fmt.Append(nil, os.Getuid(), key))
	return create(parent, func(try int) string { return fmt.Sprintf("boardbench-%x-%d", digest[:4], try) })
}

// create makes a folder in parent with the first name that is free. Every name must start with "b".
func create(parent string, name func(try int) string) (Scratch, error) {
	const maxTries = 1000
	parent, err := resolve(parent)
	if err != nil {
		return Scratch{}, err
	}
	removeAbandoned(parent)
	for try := range maxTries {
		s := Scratch{dir: filepath.Join(parent, name(try))}
		err = os.Mkdir(s.dir, 0o700)
		if err == nil {
			s.unlock, err = lockFolder(s.dir, true)
		}
		if !errors.Is(err, fs.ErrExist) && !errors.Is(err, errInUse) {
			return s, err
		}
	}
	return Scratch{}, err
}

// removeAbandoned removes the folders that killed processes have left in parent.
// It ignores errors, which cost only disk space.
func removeAbandoned(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		s := Scratch{dir: filepath.Join(parent, entry.Name())}
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), "b") {
			continue
		}
		_, err := os.Lstat(s.Path(marker))
		if err == nil {
			s.unlock, err = lockFolder(s.dir, false)
		}
		if err == nil {
			_ = s.Remove()
		}
	}
}

// resolve returns dir as other programs report it: absolute, and without links.
func resolve(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

// Path returns a path in s.
func (s Scratch) Path(names ...string) string {
	return filepath.Join(append([]string{s.dir}, names...)...)
}

// Command is like the function Command, and runs in dir with its temporary files in s.
func (s Scratch) Command(ctx context.Context, dir, name string, args ...string) *exec.Cmd {
	cmd := Command(ctx, name, args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), TempEnv(s.Path("tmp"))...)
	return cmd
}

// TempEnv returns the environment variables that put a program's temporary files in dir,
// so that they can be removed even if the program is killed.
func TempEnv(dir string) []string {
	return []string{"TMPDIR=" + dir, "GOTMPDIR=" + dir, "TMP=" + dir, "TEMP=" + dir}
}

// Remove deletes s. The marker goes last, so that a removal that is interrupted is finished later.
func (s Scratch) Remove() error {
	var err error
	entries, _ := os.ReadDir(s.dir) // if that matters, os.RemoveAll fails too
	for _, entry := range entries {
		if entry.Name() != marker {
			err = errors.Join(err, RemoveAll(s.Path(entry.Name())))
		}
	}
	if err == nil {
		err = os.RemoveAll(s.dir)
	}
	return errors.Join(err, s.unlock())
}

// RemoveAll is like os.RemoveAll, but also removes read-only folders.
func RemoveAll(root string) error {
	if os.RemoveAll(root) == nil {
		return nil
	}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // if this fails, so does RemoveAll below
		}
		return nil
	})
	return os.RemoveAll(root)
}
