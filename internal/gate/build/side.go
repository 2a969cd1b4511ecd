// Package build finds the packages of a copy that have benchmarks, compiles
// them once, and then links them in as many orders as are asked for.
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

	toolchains map[string]*Toolchain // by the folder that go runs in
}

// A Broken says that a side does not build.
type Broken struct{ Side, Output string }

func (b *Broken) Error() string { return fmt.Sprintf("%s does not build:\n%s", b.Side, b.Output) }

func (s *Side) broken(message string) error { return &Broken{s.Name, s.Excerpt(message)} }

// Excerpt shortens a program's output, and its paths to those that the user knows.
func (s *Side) Excerpt(output string) string {
	return ui.Excerpt(strings.ReplaceAll(output, s.Root+string(filepath.Separator), ""))
}

// retryWithIgnored calls do again for as long as it fails for lack of something that was left out of the copy.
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
			return s.broken(err.Error())
		}
	}
}
