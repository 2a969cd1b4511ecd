// Package proc runs other programs so that nothing is left of them afterwards.
package proc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// Command is exec.CommandContext for a program that may start others: when ctx
// ends, they are killed with it. Start it with Run or Output.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	isolate(cmd)
	cmd.Cancel = func() error { return killTree(cmd.Process) }
	cmd.WaitDelay = time.Second // for a child that keeps the output open
	return cmd
}

// Run runs cmd, and then kills whatever it left running.
func Run(cmd *exec.Cmd) error {
	err := cmd.Run()
	if cmd.Process != nil {
		killOrphans(cmd.Process)
	}
	if errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	return err
}

// Output runs cmd and returns its standard output. An error has its standard error.
func Output(cmd *exec.Cmd) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := Run(cmd); err != nil {
		if said := strings.TrimSpace(stderr.String()); said != "" {
			return "", errors.New(said)
		}
		return "", fmt.Errorf("%s: %w", filepath.Base(cmd.Args[0]), err)
	}
	return stdout.String(), nil
}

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
	return Scratch(dir), os.Mkdir(filepath.Join(dir, "tmp"), 0o700)
}

// Path returns a path in s.
func (s Scratch) Path(names ...string) string {
	return filepath.Join(append([]string{string(s)}, names...)...)
}

// Command is like the function Command, and runs in dir with its temporary
// files in s, because a killed program does not tidy up.
func (s Scratch) Command(ctx context.Context, dir, name string, args ...string) *exec.Cmd {
	cmd := Command(ctx, name, args...)
	cmd.Dir = dir
	cmd.Env = cmd.Environ()
	for _, variable := range []string{"TMPDIR", "GOTMPDIR", "TMP", "TEMP"} {
		cmd.Env = append(cmd.Env, variable+"="+s.Path("tmp"))
	}
	return cmd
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
