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

// GitEnv makes git commit, and fetch submodules from folders, whatever the user has configured.
var GitEnv = []string{
	"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.invalid", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.invalid",
	"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_ALLOW_PROTOCOL=file",
}

// Commit is the shell command that commits all of a folder, in a new repository if need be.
const Commit = "git init -q -b main 2>/dev/null; git add -A && git commit -q --allow-empty -m change"

// Shell runs a script in dir, and returns its output.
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

// Lay writes the files of a txtar archive to dir.
func Lay(t testing.TB, dir, archive string) {
	t.Helper()
	for _, file := range txtar.Parse([]byte(archive)).Files {
		Write(t, dir, file.Name, string(file.Data))
	}
}

// Snapshot returns a function that says what has been written to dir since.
func Snapshot(dir string) (unchanged func() error) {
	before, firstErr := stateOf(dir)
	return func() error {
		after, err := stateOf(dir)
		for _, entry := range slices.Concat(slices.Sorted(maps.Keys(before)), slices.Sorted(maps.Keys(after))) {
			if before[entry] != after[entry] {
				return fmt.Errorf("the user's files have changed: %s", entry)
			}
		}
		return errors.Join(firstErr, err)
	}
}

func stateOf(dir string) (map[string]bool, error) {
	state := map[string]bool{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		var data []byte
		if info.Mode().IsRegular() && info.Size() < 1<<20 {
			data, err = os.ReadFile(path)
		}
		state[fmt.Sprintf("%s %v %d %x", path, info.Mode(), len(data), sha256.Sum256(data))] = true
		return err
	})
	return state, err
}
