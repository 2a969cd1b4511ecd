package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/tools/txtar"

	"github.com/boardbench/boardbench/internal/testenv"
)

// Each script compares versions of a small module. The changes are gross, so
// that a busy machine cannot alter a verdict.
func TestGate(t *testing.T) {
	testenv.Slow(t, "go", "git", "bash")
	params := scriptParams(t, "gate")
	params.Cmds["change"], params.Cmds["unharmed"] = change, unharmed
	params.Condition = func(condition string) (bool, error) {
		version, ok := strings.CutPrefix(condition, "toolchain:")
		if !ok {
			return false, fmt.Errorf("unknown condition %s", condition)
		}
		download := exec.Command("go", "version")
		download.Dir, download.Env = t.TempDir(), append(os.Environ(), "GOTOOLCHAIN="+version)
		return download.Run() == nil, nil
	}
	testscript.Run(t, params)
}

// change commits the usual module with base/ laid over it, as $WORK/repo, and
// goes there. Then it lays head/ over that, and the work that "change N" asks for.
func change(ts *testscript.TestScript, _ bool, args []string) {
	repo := filepath.Join(ts.Getenv("WORK"), "repo")
	usual, err := txtar.ParseFile(filepath.Join(ts.Getenv("TESTDATA"), "module.txtar"))
	ts.Check(err)
	ts.Check(os.MkdirAll(repo, 0o777))
	for _, file := range usual.Files {
		ts.Check(os.WriteFile(filepath.Join(repo, file.Name), file.Data, 0o666))
	}
	ts.Check(ts.Chdir(repo))
	script := "[ ! -d ../base ] || cp -R ../base/. .; " + testenv.Commit + "; [ ! -d ../head ] || cp -R ../head/. ."
	for _, rounds := range args {
		script += "; sed s/2000/" + rounds + "/ work.go >new; mv new work.go"
	}
	ts.Check(ts.Exec("bash", "-ec", script))
}

// unharmed is exits for a command that must leave the current folder, its
// .git and its ignored files as they are, and no temporary file.
func unharmed(ts *testscript.TestScript, _ bool, args []string) {
	unchanged := testenv.Snapshot(ts.MkAbs("."))
	exits(ts, false, args)
	ts.Check(unchanged())
	tidy(ts, false, nil)
}
