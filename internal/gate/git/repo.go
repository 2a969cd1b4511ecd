// Package git reads a repository. No index, stash, ref or worktree entry changes.
package git

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/sys/proc"
)

// A Repo is a git working tree.
type Repo struct {
	Root   string // with links resolved
	Prefix string // the folder that it was opened from, relative to Root

	env     []string // leads git to a repository that it would not find from Root
	options []string // for every command
}

// Open returns the repository that holds dir.
func Open(ctx context.Context, dir string) (Repo, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Repo{}, err
	}
	// A hook has GIT_DIR set, which makes git take any folder for the top of the
	// tree. So it counts only where it names some other repository.
	found, gitDir, err := locate(ctx, dir, nil)
	if named := os.Getenv("GIT_DIR"); named != "" {
		other, otherDir, otherErr := locate(ctx, dir, []string{"GIT_DIR=" + named, "GIT_WORK_TREE=" + cmp.Or(os.Getenv("GIT_WORK_TREE"), ".")})
		if otherErr == nil && otherDir != gitDir {
			other.env = []string{"GIT_DIR=" + otherDir, "GIT_WORK_TREE=" + other.Root}
			return other, nil
		}
	}
	if err != nil {
		return Repo{}, fmt.Errorf("no base to compare with: %w", err)
	}
	return found, nil
}

func locate(ctx context.Context, dir string, env []string) (r Repo, gitDir string, err error) {
	out, err := Repo{Root: dir, env: env}.git(ctx, "rev-parse", "--absolute-git-dir", "--show-toplevel", "--show-prefix")
	gitDir, rest, _ := strings.Cut(out, "\n")
	root, prefix, _ := strings.Cut(rest, "\n")
	return Repo{Root: filepath.FromSlash(root), Prefix: filepath.FromSlash(prefix)}, gitDir, err
}

// locating are the variables by which git tells its hooks where the repository is.
var locating = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY",
	"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_IMPLICIT_WORK_TREE", "GIT_SHALLOW_FILE", "GIT_GRAFT_FILE",
}

// Environ is os.Environ without the variables that would lead a program to the user's repository.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(locating, name)
	})
}

func (r Repo) with(env ...string) Repo {
	r.env = slices.Concat(r.env, env)
	return r
}

func (r Repo) git(ctx context.Context, args ...string) (string, error) {
	return r.feed(ctx, "", args...)
}

func (r Repo) feed(ctx context.Context, input string, args ...string) (string, error) {
	// Each of these would have git write to the repository.
	quiet := []string{"--no-optional-locks", "-c", "core.splitIndex=false", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull}
	cmd := proc.Place{Dir: r.Root, Env: Environ()}.With(r.env...).Command(ctx, "git", slices.Concat(quiet, r.options, args)...)
	cmd.Stdin = strings.NewReader(input)
	out, err := proc.Output(cmd)
	return strings.TrimRight(out, "\r\n"), err
}

// list returns the entries that a git command ends with NUL.
func (r Repo) list(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.git(ctx, args...)
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 }), err
}
