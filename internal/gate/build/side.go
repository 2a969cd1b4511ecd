// Package build finds the packages of a copy that have benchmarks, compiles
// them once, and then relinks them in any number of link orders.
package build

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/tree"
)

// A Side is the code from before or after a change.
type Side struct {
	*tree.Copy
	Name     string // for messages, as in "the base"
	Tags     string
	Packages []*Package

	toolchains map[string]*Toolchain // by the directory that go runs in
}

// An Error is the error for code that does not build.
type Error struct{ Side, Output string }

func (b *Error) Error() string { return fmt.Sprintf("%s does not build:\n%s", b.Side, b.Output) }

func (s *Side) buildError(output string) error {
	return &Error{Side: s.Name, Output: s.Excerpt(output)}
}

// Excerpt shortens a program's output, and makes its paths relative to the repository.
func (s *Side) Excerpt(output string) string {
	return ui.Excerpt(strings.ReplaceAll(output, s.Root+string(filepath.Separator), ""))
}

// retryWithIgnored calls do until it succeeds, or until its error mentions no
// large ignored file that has yet to be copied.
func (s *Side) retryWithIgnored(ctx context.Context, do func() error) error {
	for {
		err := do()
		if err == nil || ctx.Err() != nil {
			return err
		}
		copied, copyErr := s.CopyMentioned(ctx, err.Error())
		if copyErr != nil {
			return copyErr
		}
		if !copied {
			return s.buildError(err.Error())
		}
	}
}
