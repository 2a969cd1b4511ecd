// Package proc runs other programs, and cleans up their child processes and temporary files.
package proc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// Command is like exec.CommandContext, but also kills the program's descendants when ctx ends.
// On Unix, they cannot prompt on the terminal. Start the command with Run or Output.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	detach(cmd)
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
