package git

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Snapshot turns dir into a separate repository with all its files in one commit,
// for benchmarks that run git. Only the name of commit's latest tag comes from r.
func (r Repo) Snapshot(ctx context.Context, commit, dir string) error {
	// Ignore the user's filters, hooks and signing, and make the hash depend only on the files.
	snapshot := Repo{Root: dir}.withEnv("GIT_CONFIG_GLOBAL="+devNull, "GIT_CONFIG_NOSYSTEM=1")
	for _, role := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
		snapshot = snapshot.withEnv(
			role+"_NAME=boardbench",
			role+"_EMAIL=boardbench@example.invalid",
			role+"_DATE=2000-01-01T00:00:00Z",
		)
	}
	steps := [][]string{
		{"init", "--quiet", "--template=", "--initial-branch=main"},
		{
			// Treat every file as large: git then writes a single pack, which is fastest.
			"-c", "core.bigFileThreshold=0", "-c", "core.compression=0", "-c", "core.fsync=none",
			"add", "--all", "--force",
		},
		{
			"-c", "gc.auto=0", "-c", "maintenance.auto=false",
			"commit", "--quiet", "--allow-empty", "--message=A copy for boardbench",
		},
	}
	if tag, err := r.git(ctx, "describe", "--tags", "--abbrev=0", commit); err == nil {
		steps = append(steps, []string{"update-ref", "refs/tags/" + strings.TrimSpace(tag), "HEAD"})
	}
	for _, args := range steps {
		if _, err := snapshot.git(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}

// MovedTests maps each test file of the snapshot in dir to the one in oldDir that git finds it renamed or copied from.
func MovedTests(ctx context.Context, oldDir, dir string) (map[string]string, error) {
	old, err := Repo{Root: oldDir}.Commit(ctx, "HEAD")
	if err != nil {
		return nil, err
	}
	oldObjects := strconv.Quote(filepath.Join(oldDir, ".git", "objects"))
	both := Repo{Root: dir}.withEnv("GIT_ALTERNATE_OBJECT_DIRECTORIES=" + oldObjects)
	fields, err := both.list(ctx,
		"diff-tree", "-r", "-z", "--find-copies", "--name-status", "--diff-filter=RC", old, "HEAD", "--", "*_test.go")
	moved := map[string]string{}
	for move := range slices.Chunk(fields, 3) { // a score and two paths
		moved[filepath.FromSlash(move[2])] = filepath.FromSlash(move[1])
	}
	return moved, err
}
