// Package testenv gives tests what they need from outside their package.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// Root returns the folder of the module.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatal("the test is not run from within the module")
	return ""
}

// OutsideCases returns the files in ../shared/cases that match pattern, or skips
// the test. The judge's samples are not ours to publish, so they are kept there.
func OutsideCases(t testing.TB, pattern string) []string {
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

// Write creates a file and its folder, and returns its path.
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
func Answers(t testing.TB, input string) (answers []int) {
	t.Helper()
	for field := range strings.FieldsSeq(Read(t, strings.TrimSuffix(input, ".in")+".out")) {
		answer, err := strconv.Atoi(field)
		if err != nil {
			t.Fatal(err)
		}
		answers = append(answers, answer)
	}
	return answers
}

// Need skips a test that runs other programs, under -short or if one is missing.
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

// Slow is Need for the end-to-end tests that take longest. They run only if
// BOARDBENCH_SLOW is set, as it is by .ci/run.
func Slow(t testing.TB, programs ...string) {
	t.Helper()
	if Need(t, programs...); os.Getenv("BOARDBENCH_SLOW") == "" {
		t.Skip("it is slow: set BOARDBENCH_SLOW=1")
	}
}
