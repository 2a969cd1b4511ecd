package git

import (
	"context"
	"os"
	"strings"
)

// Snapshot makes dir a repository of its own, with all its files in one commit, for
// benchmarks that ask git about their tree. It shares nothing with r but the name of the last tag before commit.
func (r Repo) Snapshot(ctx context.Context, commit, dir string) error {
	// The user's filters, hooks and signing stay out, and the commit's name depends on the files alone.
	own := Repo{Root: dir}.with("GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	for _, role := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
		own = own.with(role+"_NAME=boardbench", role+"_EMAIL=boardbench@example.invalid", role+"_DATE=2000-01-01T00:00:00Z")
	}
	steps := [][]string{
		{"init", "--quiet", "--template=", "--initial-branch=main"},
		// Large files go into one pack, uncompressed, which is quickest for all of them.
		{"-c", "core.bigFileThreshold=0", "-c", "core.compression=0", "-c", "core.fsync=none", "add", "--all", "--force"},
		{"-c", "gc.auto=0", "-c", "maintenance.auto=false", "commit", "--quiet", "--allow-empty", "--message=A copy for boardbench"},
	}
	if tag, err := r.git(ctx, "describe", "--tags", "--abbrev=0", commit); err == nil {
		steps = append(steps, []string{"update-ref", "refs/tags/" + strings.TrimSpace(tag), "HEAD"})
	}
	for _, args := range steps {
		if _, err := own.git(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}
