package build

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/sys/proc"
)

// Prepare runs a shell command that generates some of s's files. If the command fails, the error is an *Error.
func (s *Side) Prepare(ctx context.Context, command string) error {
	if err := s.RemoveGenerated(); err != nil {
		return err
	}
	err := s.retryWithIgnored(ctx, func() error {
		var output bytes.Buffer
		cmd := s.shell(ctx, command)
		cmd.Stdout, cmd.Stderr = &output, &output
		if err := proc.Run(cmd); err != nil {
			return fmt.Errorf("--prepare failed: %w\n%s", err, LastLines(output.String()))
		}
		return nil
	})
	if broken, ok := errors.AsType[*Error](err); ok && len(s.Deferred()) > 0 {
		broken.Output += "\n  The copy lacks these large ignored files: " + ui.ShortList(s.Deferred())
	}
	return err
}

// shell returns the command that runs a line in sh, which Git for Windows has too, or else in cmd.
func (s *Side) shell(ctx context.Context, line string) *exec.Cmd {
	if _, err := exec.LookPath("sh"); err != nil && runtime.GOOS == "windows" {
		return s.ExecEnv.Command(ctx, "cmd", "/C", line)
	}
	return s.ExecEnv.Command(ctx, "sh", "-c", line)
}

// LastLines returns the end of a command's output, where the cause of a failure usually is.
func LastLines(output string) string {
	const count = 15
	lines := strings.Split(strings.TrimSpace(output), "\n")
	return strings.Join(lines[max(len(lines)-count, 0):], "\n")
}
