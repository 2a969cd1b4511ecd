// Package proc runs other programs, and cleans up their child processes and temporary files.
package proc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Command is like exec.CommandContext, but also kills the program's descendants when ctx ends.
// Start the command with Run or Output.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	setProcessGroup(cmd)
	cmd.Cancel = func() error { return killTree(cmd.Process) }
	cmd.WaitDelay = time.Second // for a child that keeps the output open
	return cmd
}

// Run runs cmd, and then kills whatever it left running.
func Run(cmd *exec.Cmd) error {
	if err := cmd.Start(); err != nil {
		return err
	}
	return Wait(cmd)
}

// Wait waits for a started command, and then kills whatever it left running.
func Wait(cmd *exec.Cmd) error {
	err := cmd.Wait()
	killOrphans(cmd.Process)
	if errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	return err
}

// Output runs cmd and returns its standard output. If cmd fails, the error is its standard error, if it wrote any.
func Output(cmd *exec.Cmd) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := Run(cmd); err != nil {
		if message := strings.TrimSpace(stderr.String()); message != "" {
			return "", errors.New(message)
		}
		return "", fmt.Errorf("%s: %w", filepath.Base(cmd.Args[0]), err)
	}
	return stdout.String(), nil
}

// An ExecEnv is a working directory and the environment variables to run programs with.
type ExecEnv struct {
	Dir string
	Env []string // if a variable repeats, the last value is used
}

// With returns a copy of p with more environment variables.
func (p ExecEnv) With(env ...string) ExecEnv { return ExecEnv{p.Dir, slices.Concat(p.Env, env)} }

// In returns a copy of p with another working directory.
func (p ExecEnv) In(dir string) ExecEnv { return ExecEnv{dir, p.Env} }

// Getenv returns the value of a variable in p, or "" if it is not set.
func (p ExecEnv) Getenv(name string) string {
	for _, entry := range slices.Backward(p.Env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// Command is like the function Command, with p's directory and environment.
func (p ExecEnv) Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := Command(ctx, name, args...)
	cmd.Dir = p.Dir
	cmd.Env = p.With("PWD=" + p.Dir).Env
	return cmd
}
