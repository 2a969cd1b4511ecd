package proc

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
)

// A Scratch is a temporary folder for programs to work in.
type Scratch string

// NewScratch creates a folder, which the caller must Remove. It prefers GOTMPDIR,
// which users set when programs cannot be run from the default temporary folder.
func NewScratch() (Scratch, error) {
	parent, err := resolve(cmp.Or(os.Getenv("GOTMPDIR"), os.TempDir()))
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(parent, "boardbench-")
	if err != nil {
		return "", err
	}
	return Scratch(dir), os.Mkdir(filepath.Join(dir, "tmp"), 0o700)
}

// NewShortScratch creates a folder in parent with a three-character name,
// because the path of a Unix socket in it is limited to about 100 bytes.
func NewShortScratch(parent string) (Scratch, error) {
	const maxRetries = 1000
	parent, err := resolve(parent)
	if err != nil {
		return "", err
	}
	for try := 0; ; try++ {
		dir := filepath.Join(parent, "b"+rand.Text()[:2])
		err := os.Mkdir(dir, 0o700)
		if !errors.Is(err, fs.ErrExist) || try == maxRetries {
			return Scratch(dir), err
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
	return filepath.Join(append([]string{string(s)}, names...)...)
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

// Remove deletes s, read-only folders included.
func (s Scratch) Remove() error {
	if os.RemoveAll(string(s)) == nil {
		return nil
	}
	_ = filepath.WalkDir(string(s), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // if this fails, so does RemoveAll below
		}
		return nil
	})
	return os.RemoveAll(string(s))
}
