// Package testenv has test helpers for files, git repositories, external programs and golden files.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// Root returns the module's root folder.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		dir = filepath.Dir(dir)
	}
	t.Fatal("the test is not run from within the module")
	return ""
}

// ExternalCases returns the files in ../shared/cases that match pattern, and skips the test if there
// are none. The online judge's samples may not be republished, so they are kept outside the repository.
func ExternalCases(t testing.TB, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(Root(t), "..", "shared", "cases", pattern))
	if err != nil || len(paths) == 0 {
		t.Skipf("no ../shared/cases/%s", pattern)
	}
	return paths
}

// Read returns a file's text.
func Read(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// Write creates the file dir/name and any missing folders, and returns its path.
func Write(t testing.TB, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// Answers returns the numbers in the .out file beside a .in file.
func Answers(t testing.TB, input string) []int {
	t.Helper()
	text := Read(t, strings.TrimSuffix(input, ".in")+".out")
	var answers []int
	for field := range strings.FieldsSeq(text) {
		answer, err := strconv.Atoi(field)
		if err != nil {
			t.Fatal(err)
		}
		answers = append(answers, answer)
	}
	return answers
}

// Need skips the test under -short, or if one of the programs is not installed.
func Need(t testing.TB, programs ...string) {
	t.Helper()
	if testing.Short() {
		t.Skip("it runs other programs")
	}
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(err)
		}
	}
}

// Slow is like Need, but also skips the test unless BOARDBENCH_SLOW is set, which .ci/run does.
// It is for the longest end-to-end tests.
func Slow(t testing.TB, programs ...string) {
	t.Helper()
	Need(t, programs...)
	if !WantsSlow() {
		t.Skip("it is slow: set BOARDBENCH_SLOW=1")
	}
}

// WantsSlow reports whether the slow tests are to run.
func WantsSlow() bool { return os.Getenv("BOARDBENCH_SLOW") != "" }
