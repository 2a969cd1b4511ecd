package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Base returns the commit that revision names or, if it is empty, the merge
// base of HEAD and the default branch.
func (r Repo) Base(ctx context.Context, revision string) (string, error) {
	if revision != "" {
		commit, err := r.Commit(ctx, revision)
		if err != nil {
			return "", r.noBaseError(ctx, fmt.Sprintf("%q is not a commit here", revision))
		}
		return commit, nil
	}
	branches := []string{"origin/HEAD", "origin/main", "origin/master", "main", "master"}
	if configured, err := r.git(ctx, "config", "init.defaultBranch"); err == nil {
		branches = append(branches, configured)
	}
	for _, branch := range branches {
		if _, err := r.Commit(ctx, branch); err != nil {
			continue
		}
		commit, err := r.MergeBase(ctx, branch, "")
		if err != nil {
			return "", err
		}
		return commit, r.RefuseShallowHead(ctx, commit, branch)
	}
	return "", r.noBaseError(ctx, "there is no default branch (origin/HEAD, main or master)")
}

// Commit returns the full hash of the commit that revision names.
func (r Repo) Commit(ctx context.Context, revision string) (string, error) {
	return r.git(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
}

// MergeBase returns the last commit that two revisions have in common. An empty
// current is the working tree, which during a merge has the commits of both parents.
func (r Repo) MergeBase(ctx context.Context, old, current string) (string, error) {
	revisions := []string{old, cmp.Or(current, "HEAD")}
	if merging, err := r.Commit(ctx, "MERGE_HEAD"); err == nil && current == "" {
		revisions = append(revisions, merging)
	}
	args := []string{"merge-base"}
	for _, revision := range revisions {
		commit, err := r.Base(ctx, revision)
		if err != nil {
			return "", err
		}
		args = append(args, commit)
	}
	commit, err := r.git(ctx, args...)
	if err != nil {
		cause := fmt.Sprintf("%s and %s have no commit in common (%[2]s.. compares with its tip)", revisions[1], old)
		return "", r.noBaseError(ctx, cause)
	}
	return commit, nil
}

func (r Repo) noBaseError(ctx context.Context, cause string) error {
	if r.isShallow(ctx) {
		return fmt.Errorf(`no base to compare with: %s
This is a shallow clone. Fetch its history with
  git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'
or give actions/checkout "fetch-depth: 0"`, cause)
	}
	return fmt.Errorf("no base to compare with: %s\nName one, as in: boardbench compare HEAD~1", cause)
}

func (r Repo) isShallow(ctx context.Context) bool {
	out, _ := r.git(ctx, "rev-parse", "--is-shallow-repository")
	return out == "true"
}

// RefuseShallowHead returns an error if commit, the tip of branch, is the HEAD of an unmodified
// shallow clone, as CI checks one out. With such a base, HEAD would be compared with itself.
func (r Repo) RefuseShallowHead(ctx context.Context, commit, branch string) error {
	head, _ := r.Commit(ctx, "HEAD")
	if commit != head || !r.isShallow(ctx) {
		return nil
	}
	status, err := r.list(ctx, "status", "--porcelain", "-z", "--untracked-files=all")
	if err == nil && !slices.ContainsFunc(status, isEdit) {
		return r.noBaseError(ctx, "the tip of "+branch+" is HEAD itself")
	}
	return nil
}

// isEdit reports whether a line of git status is a change to compare. Untracked
// files other than Go source are taken to be the job's output, such as verdict.json.
func isEdit(status string) bool {
	untracked := strings.HasPrefix(status, "??")
	return !untracked || strings.HasSuffix(status, ".go")
}

// Abbreviate shortens a commit hash for display.
func Abbreviate(hash string) string { return hash[:12] }

// A Commit is a commit's hash and some text about it, such as its subject.
type Commit struct{ Hash, Text string }

// FirstParents returns the first-parent commits in from..to, after from itself, with their subjects as Text.
func (r Repo) FirstParents(ctx context.Context, from, to string) ([]Commit, error) {
	first, firstErr := r.log(ctx, "%s", "--max-count=1", from)
	later, laterErr := r.log(ctx, "%s", "--first-parent", "--reverse", from+".."+to)
	return append(first, later...), errors.Join(firstErr, laterErr)
}

// log runs git log, and returns each commit with the expansion of format as its Text.
func (r Repo) log(ctx context.Context, format string, args ...string) (commits []Commit, err error) {
	command := []string{"log", "-z", "--no-show-signature", "--format=%H " + format}
	entries, err := r.list(ctx, slices.Concat(command, args, []string{"--"})...)
	for _, entry := range entries {
		hash, text, _ := strings.Cut(entry, " ")
		commits = append(commits, Commit{Hash: hash, Text: text})
	}
	return commits, err
}
