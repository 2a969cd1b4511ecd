package testenv

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// GitEnv lets git commit and fetch local submodules, regardless of the user's configuration.
var GitEnv = []string{
	"GIT_AUTHOR_NAME=test",
	"GIT_AUTHOR_EMAIL=test@example.invalid",
	"GIT_COMMITTER_NAME=test",
	"GIT_COMMITTER_EMAIL=test@example.invalid",
	"GIT_CONFIG_GLOBAL=/dev/null", // on Windows too
	"GIT_ALLOW_PROTOCOL=file",
}

// CommitScript commits every file in the current folder, and creates the repository if there is none.
const CommitScript = "git init -q -b main 2>/dev/null; git add -A && git commit -q --allow-empty -m change"

// Shell runs a bash script in dir with GitEnv, and returns its combined output, trimmed.
func Shell(t testing.TB, dir, script string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "bash", "-ec", script)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), GitEnv...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s\n%v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

// WriteArchive writes the files of a txtar archive to dir.
func WriteArchive(t testing.TB, dir, archive string) {
	t.Helper()
	for _, file := range txtar.Parse([]byte(archive)).Files {
		Write(t, dir, file.Name, string(file.Data))
	}
}

// Snapshot records the state of dir. The returned function reports an error if dir has changed since.
func Snapshot(dir string) (checkUnchanged func() error) {
	before, beforeErr := describeFiles(dir)
	return func() error {
		after, afterErr := describeFiles(dir)
		entries := slices.Concat(slices.Sorted(maps.Keys(before)), slices.Sorted(maps.Keys(after)))
		for _, entry := range entries {
			if before[entry] != after[entry] {
				return fmt.Errorf("the user's files have changed: %s", entry)
			}
		}
		return errors.Join(beforeErr, afterErr)
	}
}

// describeFiles returns a set with one description for each file and folder in dir.
// A description has the path and mode and, for a small regular file, the size and a hash.
func describeFiles(dir string) (map[string]bool, error) {
	const maxHashedSize = 1 << 20
	descriptions := map[string]bool{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		var data []byte
		if info.Mode().IsRegular() && info.Size() < maxHashedSize {
			data, err = os.ReadFile(path)
		}
		description := fmt.Sprintf("%s %v %d %x", path, info.Mode(), len(data), sha256.Sum256(data))
		descriptions[description] = true
		return err
	})
	return descriptions, err
}
