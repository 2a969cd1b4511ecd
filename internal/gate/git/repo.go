// Package git reads a repository without changing its index, stash, refs or worktrees.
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
	Root   string // with symlinks resolved
	Prefix string // the directory that it was opened from, relative to Root

	env     []string // points git at a repository that it would not find from Root
	options []string // passed to every git command
}

// Open returns the repository that holds dir.
func Open(ctx context.Context, dir string) (Repo, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Repo{}, err
	}
	// Hooks run with GIT_DIR set, which makes git treat the current directory as
	// the top of the tree. So honour GIT_DIR only if it names another repository.
	found, gitDir, err := locate(ctx, dir, nil)
	if named := os.Getenv("GIT_DIR"); named != "" {
		workTree := cmp.Or(os.Getenv("GIT_WORK_TREE"), ".")
		other, otherDir, otherErr := locate(ctx, dir, []string{"GIT_DIR=" + named, "GIT_WORK_TREE=" + workTree})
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
	start := Repo{Root: dir, env: env}
	out, err := start.git(ctx, "rev-parse", "--absolute-git-dir", "--show-toplevel", "--show-prefix")
	gitDir, rest, _ := strings.Cut(out, "\n")
	root, prefix, _ := strings.Cut(rest, "\n")
	return Repo{Root: filepath.FromSlash(root), Prefix: filepath.FromSlash(prefix)}, gitDir, err
}

// locationVars are the variables by which git tells its hooks where the repository is.
var locationVars = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY",
	"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_IMPLICIT_WORK_TREE", "GIT_SHALLOW_FILE", "GIT_GRAFT_FILE",
}

// Environ is os.Environ without the variables that point git at the user's repository.
// It turns off the prompts for a password, which nobody would see.
func Environ() []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _ := proc.CutVariable(entry)
		return slices.Contains(locationVars, name)
	})
	return append(env, "GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never")
}

// devNull is git's name for an empty file on every system. On Windows, its mingw_access
// knows "/dev/null" and "nul", but not os.DevNull, which is "NUL".
const devNull = "/dev/null"

// readOnlyOptions turn off the features that make git write to a repository while reading it.
var readOnlyOptions = []string{
	"--no-optional-locks",
	"-c", "core.splitIndex=false",
	"-c", "core.fsmonitor=false",
	"-c", "core.hooksPath=" + devNull,
}

func (r Repo) withEnv(env ...string) Repo {
	r.env = slices.Concat(r.env, env)
	return r
}

func (r Repo) git(ctx context.Context, args ...string) (string, error) {
	return r.gitWithInput(ctx, "", args...)
}

func (r Repo) gitWithInput(ctx context.Context, input string, args ...string) (string, error) {
	execEnv := proc.ExecEnv{Dir: r.Root, Env: Environ()}.With(r.env...)
	cmd := execEnv.Command(ctx, "git", slices.Concat(readOnlyOptions, r.options, args)...)
	cmd.Stdin = strings.NewReader(input)
	out, err := proc.Output(cmd)
	return strings.TrimRight(out, "\r\n"), err
}

// list runs a git command and splits its output at NUL bytes.
func (r Repo) list(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.git(ctx, args...)
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 }), err
}
