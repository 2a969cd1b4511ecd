// Package git copies a git revision and a working tree to other folders.
// It only reads the repository: no index, stash, ref or worktree entry changes.
package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/boardbench/boardbench/internal/sys/proc"
)

// A Repo is a git working tree.
type Repo struct {
	Root   string
	Prefix string // the folder that it was opened from, relative to Root
}

// Open returns the repository that holds dir.
func Open(ctx context.Context, dir string) (Repo, error) {
	out, err := Repo{Root: dir}.git(ctx, "rev-parse", "--show-toplevel", "--show-prefix")
	if err != nil {
		return Repo{}, fmt.Errorf("no base to compare with: %w", err)
	}
	root, prefix, _ := strings.Cut(out, "\n")
	return Repo{filepath.FromSlash(root), filepath.FromSlash(prefix)}, nil
}

// Base returns the commit that revision names or, if it is empty, the merge
// base of HEAD and the default branch.
func (r Repo) Base(ctx context.Context, revision string) (string, error) {
	if revision != "" {
		commit, err := r.Commit(ctx, revision)
		if err != nil {
			return "", r.noBase(ctx, fmt.Sprintf("%q is not a commit here", revision))
		}
		return commit, nil
	}
	branches := []string{"origin/HEAD", "origin/main", "origin/master", "main", "master"}
	if configured, err := r.git(ctx, "config", "init.defaultBranch"); err == nil {
		branches = append(branches, configured)
	}
	for _, branch := range branches {
		tip, err := r.Commit(ctx, branch)
		if err != nil {
			continue
		}
		commit, err := r.git(ctx, "merge-base", "HEAD", tip)
		if err != nil {
			return "", r.noBase(ctx, "HEAD and "+branch+" have no commit in common")
		}
		// A shallow clone of one branch takes that branch for the default, and
		// a clean tree would be compared with itself.
		if head, _ := r.Commit(ctx, "HEAD"); commit == head && branch == "origin/HEAD" && r.shallow(ctx) && r.clean(ctx) {
			return "", r.noBase(ctx, "the only commit on "+branch+" is HEAD itself")
		}
		return commit, nil
	}
	return "", r.noBase(ctx, "there is no default branch (origin/HEAD, main or master)")
}

// Commit returns the full name of the commit that revision names.
func (r Repo) Commit(ctx context.Context, revision string) (string, error) {
	return r.git(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
}

func (r Repo) noBase(ctx context.Context, cause string) error {
	if r.shallow(ctx) {
		return fmt.Errorf(`no base to compare with: %s
This is a shallow clone. Fetch its history with
  git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'
or give actions/checkout "fetch-depth: 0"`, cause)
	}
	return fmt.Errorf("no base to compare with: %s\nName one, as in: boardbench compare HEAD~1", cause)
}

func (r Repo) shallow(ctx context.Context) bool {
	out, _ := r.git(ctx, "rev-parse", "--is-shallow-repository")
	return out == "true"
}

func (r Repo) clean(ctx context.Context) bool {
	out, err := r.git(ctx, "status", "--porcelain")
	return err == nil && out == ""
}

func (r Repo) git(ctx context.Context, args ...string) (string, error) {
	return r.gitWith(ctx, nil, args...)
}

func (r Repo) gitWith(ctx context.Context, env []string, args ...string) (string, error) {
	// Each of these would have git write to the repository, or leave files out.
	quiet := []string{"--no-optional-locks", "-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull}
	cmd := proc.Command(ctx, "git", append(quiet, args...)...)
	cmd.Dir = r.Root
	cmd.Env = append(cmd.Environ(), env...)
	out, err := proc.Output(cmd)
	return strings.TrimRight(out, "\r\n"), err
}

// list returns the entries that a git command ends with NUL.
func (r Repo) list(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.git(ctx, args...)
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 }), err
}
