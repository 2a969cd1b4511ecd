package proc

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
)

// A Scratch is a temporary folder for programs to work in.
type Scratch string

// NewScratch creates a folder, which the caller must Remove.
func NewScratch() (Scratch, error) {
	dir, err := os.MkdirTemp("", "boardbench-")
	if err != nil {
		return "", err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return "", err
	}
	// Other programs report paths in it with their links resolved.
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return "", err
	}
	return Scratch(dir), os.Mkdir(filepath.Join(dir, "tmp"), 0o700)
}

// Path returns a path in s.
func (s Scratch) Path(names ...string) string {
	return filepath.Join(append([]string{string(s)}, names...)...)
}

// Command is like the function Command, and runs in dir with its temporary files in s.
func (s Scratch) Command(ctx context.Context, dir, name string, args ...string) *exec.Cmd {
	cmd := Command(ctx, name, args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), TempIn(s.Path("tmp"))...)
	return cmd
}

// TempIn returns the variables that keep temporary files in dir, because a killed program does not tidy up.
func TempIn(dir string) []string {
	return []string{"TMPDIR=" + dir, "GOTMPDIR=" + dir, "TMP=" + dir, "TEMP=" + dir}
}

// Remove deletes s, read-only folders included.
func (s Scratch) Remove() error {
	if os.RemoveAll(string(s)) == nil {
		return nil
	}
	_ = filepath.WalkDir(string(s), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // RemoveAll reports what is left
		}
		return nil
	})
	return os.RemoveAll(string(s))
}
