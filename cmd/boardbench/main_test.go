package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/all"
	"github.com/boardbench/boardbench/impl/bitpack"
	"github.com/boardbench/boardbench/internal/testenv"
	"github.com/boardbench/boardbench/puzzle/shark"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"boardbench": main,
		"oddbench": func() {
			os.Exit(app{append(all.Implementations(), oddities()...), os.Stdin, os.Stdout, os.Stderr}.run(os.Args[1:]))
		},
	})
}

// A fading solver is right for some calls, and then stops answering.
type fading struct{ calls int }

func (f *fading) Shark(dst []int, src []shark.Board) {
	if f.calls--; f.calls >= 0 {
		bitpack.New().Shark(dst, src)
	}
}

func oddities() []impl.Implementation {
	return []impl.Implementation{
		{Name: "solo", NewShark: func() impl.SharkSolver { return bitpack.New() }},
		{Name: "wrong", NewShark: func() impl.SharkSolver { return &fading{0} }},
		{Name: "fading", NewShark: func() impl.SharkSolver { return &fading{1} }},
		{Name: "absent", NewShark: func() impl.SharkSolver { return nil }, Unavailable: errors.New("no such CPU")},
	}
}

func TestScripts(t *testing.T) {
	testenv.Need(t, "go", "git")
	testscript.Run(t, scriptParams(t, "script"))
}

func scriptParams(t *testing.T, folder string) testscript.Params {
	goEnv := strings.Split(testenv.Shell(t, ".", "go env GOCACHE GOMODCACHE GOPROXY GOPATH"), "\n")
	return testscript.Params{
		Dir:                 filepath.Join("testdata", folder),
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "await": await, "tidy": tidy, "json": validJSON},
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, testenv.GitEnv...)
			env.Vars = append(env.Vars, "GOCACHE="+goEnv[0], "GOMODCACHE="+goEnv[1], "GOPROXY="+goEnv[2], "GOPATH="+goEnv[3], "HOME="+env.WorkDir+"/home",
				"PROJECT="+testenv.Root(t), "TESTDATA="+filepath.Join(testenv.Root(t), "cmd", "boardbench", "testdata"))
			return nil
		},
	}
}

// exits CODE COMMAND... runs a command that must exit with that code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	code := 0
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		code = failed.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

// await FILE waits for a background command to create a file.
func await(ts *testscript.TestScript, _ bool, args []string) {
	eventually(ts, args[0]+" never appeared", func() bool {
		info, err := os.Stat(ts.MkAbs(args[0]))
		return err == nil && info.Size() > 0
	})
}

// tidy [PIDFILE] checks that no temporary file is left, nor the process named in the file.
func tidy(ts *testscript.TestScript, _ bool, args []string) {
	if left, _ := os.ReadDir(ts.Getenv("TMPDIR")); len(left) > 0 {
		ts.Fatalf("left behind: %v", left)
	}
	for _, file := range args {
		pid, err := strconv.Atoi(strings.TrimSpace(ts.ReadFile(file)))
		ts.Check(err)
		eventually(ts, "a process is still running", func() bool {
			p, err := os.FindProcess(pid)
			state, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
			return err != nil || p.Signal(syscall.Signal(0)) != nil || strings.Contains(string(state), ") Z ")
		})
	}
}

// json checks that the last command printed JSON.
func validJSON(ts *testscript.TestScript, _ bool, _ []string) {
	if !json.Valid([]byte(ts.ReadFile("stdout"))) {
		ts.Fatalf("the output is not JSON")
	}
}

func eventually(ts *testscript.TestScript, complaint string, holds func() bool) {
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			ts.Fatalf("%s", complaint)
		}
	}
}
