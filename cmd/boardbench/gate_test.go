package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/tools/txtar"

	"github.com/boardbench/boardbench/internal/testenv"
)

// Each script compares versions of a small module. The changes are large
// enough that a busy machine cannot alter a verdict.
func TestGate(t *testing.T) {
	testenv.Slow(t, "go", "git", "bash")
	testscript.Run(t, gateParams(t, "gate"))
}

// newerGo is the only Go release that the tests download, unless BOARDBENCH_TOOLCHAINS names others.
const newerGo = "go1.27.3"

// gateParams adds the commands for scripts that need a repository, and two conditions: [slow], which is
// true if slow tests run, and [toolchain:VERSION], which is true if that Go may be downloaded, and can be.
func gateParams(t *testing.T, folder string) testscript.Params {
	params := scriptParams(t, folder)
	params.Cmds["change"] = cmdChange
	params.Cmds["unharmed"] = cmdUnharmed
	params.Condition = func(condition string) (bool, error) {
		if condition == "slow" {
			return testenv.WantsSlow(), nil
		}
		version, ok := strings.CutPrefix(condition, "toolchain:")
		if !ok {
			return false, fmt.Errorf("unknown condition %s", condition)
		}
		requested := slices.Contains(strings.Fields(os.Getenv("BOARDBENCH_TOOLCHAINS")), version)
		if !requested && version != newerGo {
			return false, nil
		}
		download := exec.Command("go", "version")
		download.Dir = t.TempDir()
		download.Env = append(os.Environ(), "GOTOOLCHAIN="+version)
		output, err := download.CombinedOutput()
		if err != nil && requested {
			return false, fmt.Errorf("cannot download %s: %s", version, output)
		}
		return err == nil, nil
	}
	return params
}

// cmdChange implements "change [N]". It creates the repository $WORK/repo and changes to it.
// The commit holds module.txtar, overlaid with base/. The working tree is then
// overlaid with head/, and N replaces the 2000 rounds in work.go.
func cmdChange(ts *testscript.TestScript, _ bool, args []string) {
	repo := filepath.Join(ts.Getenv("WORK"), "repo")
	module, err := txtar.ParseFile(filepath.Join(ts.Getenv("TESTDATA"), "module.txtar"))
	ts.Check(err)
	ts.Check(os.MkdirAll(repo, 0o777))
	for _, file := range module.Files {
		ts.Check(os.WriteFile(filepath.Join(repo, file.Name), file.Data, 0o666))
	}
	ts.Check(ts.Chdir(repo))
	script := []string{
		"[ ! -d ../base ] || cp -R ../base/. .",
		testenv.CommitScript,
		"[ ! -d ../head ] || cp -R ../head/. .",
	}
	for _, rounds := range args {
		script = append(script, "sed s/2000/"+rounds+"/ work.go >new", "mv new work.go")
	}
	ts.Check(ts.Exec("bash", "-ec", strings.Join(script, "; ")))
}

// cmdUnharmed implements "unharmed CODE COMMAND...". It is like exits, but also checks that the command
// leaves no temporary file, and changes nothing in the current folder, including .git and ignored files.
func cmdUnharmed(ts *testscript.TestScript, _ bool, args []string) {
	checkUnchanged := testenv.Snapshot(ts.MkAbs("."))
	cmdExits(ts, false, args)
	ts.Check(checkUnchanged())
	cmdTidy(ts, false, nil)
}
