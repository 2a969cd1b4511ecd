package tree

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/git"
	"github.com/boardbench/boardbench/internal/sys/proc"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// setEnvironment sets c.ExecEnv to the user's directory and environment, redirected into c.
func (c *Copy) setEnvironment(ctx context.Context, extra []string) error {
	user := proc.ExecEnv{
		Dir: filepath.Join(c.source.Root, c.source.Prefix),
		Env: slices.Concat(git.Environ(), extra),
	}
	// Ask go: both may come from go env -w, and go.work may be in a directory above the tree.
	settings, err := proc.Output(user.With("GOTOOLCHAIN=local").Command(ctx, "go", "env", "GOWORK", "GOFLAGS"))
	if err != nil {
		return err
	}
	settings = strings.ReplaceAll(settings, "\r", "")
	workspace, flags, _ := strings.Cut(strings.TrimSuffix(settings, "\n"), "\n")

	env := seq.Map(user.With("GOFLAGS="+flags).Env, c.redirectVariable)
	c.ExecEnv = proc.ExecEnv{Dir: filepath.Join(c.Root, c.source.Prefix), Env: env}
	c.ExecEnv = c.ExecEnv.With(proc.TempEnv(c.AuxPath("tmp"))...)
	// The scratch directories may be inside the user's repository, which git must not find.
	ceilings := strings.Join(c.source.dirs(), string(filepath.ListSeparator))
	c.ExecEnv = c.ExecEnv.With("GIT_CEILING_DIRECTORIES=" + ceilings)

	return c.setWorkspace(workspace, user.Getenv("GOWORK") != "")
}

// setWorkspace gives c the equivalent of the user's go.work file. explicit says
// whether the user named it in the GOWORK variable.
func (c *Copy) setWorkspace(workspace string, explicit bool) error {
	if workspace == "" || workspace == "off" {
		return nil
	}
	counterpart, inTree := c.Counterpart(workspace)
	switch {
	case inTree && !explicit:
		return nil // go finds this side's own go.work
	case inTree && Exists(counterpart):
		c.ExecEnv = c.ExecEnv.With("GOWORK=" + counterpart)
		return c.redirectModFile(counterpart, filepath.Dir(workspace), counterpart)
	case inTree:
		c.ExecEnv = c.ExecEnv.With("GOWORK=off")
		return nil
	}
	c.Workspace = workspace
	c.ExecEnv = c.ExecEnv.With("GOWORK=" + c.AuxPath("go.work"))
	if sums, err := os.ReadFile(workspace + ".sum"); err == nil {
		if err := ReplaceFile(c.AuxPath("go.work.sum"), sums); err != nil {
			return err
		}
	}
	return c.redirectModFile(workspace, filepath.Dir(workspace), c.AuxPath("go.work"))
}
