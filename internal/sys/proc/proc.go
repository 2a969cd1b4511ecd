// Package proc runs other programs so that nothing is left of them afterwards.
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
	if err := cmd.Start(); err != nil {
		return err
	}
	return Wait(cmd)
}

// Wait is Run for a command that has been started.
func Wait(cmd *exec.Cmd) error {
	err := cmd.Wait()
	killOrphans(cmd.Process)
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

// A Place is a folder and an environment to run programs in.
type Place struct {
	Dir string
	Env []string // the last value of a variable counts
}

// With returns p with more variables.
func (p Place) With(env ...string) Place { return Place{p.Dir, slices.Concat(p.Env, env)} }

// In returns p in another folder.
func (p Place) In(dir string) Place { return Place{dir, p.Env} }

// Getenv returns a variable of p.
func (p Place) Getenv(name string) string {
	for _, entry := range slices.Backward(p.Env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// Command is like the function Command, and runs in p.
func (p Place) Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := Command(ctx, name, args...)
	cmd.Dir, cmd.Env = p.Dir, p.With("PWD="+p.Dir).Env
	return cmd
}
