package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/all"
	"github.com/boardbench/boardbench/impl/bitpack"
	"github.com/boardbench/boardbench/internal/suite/burst"
	"github.com/boardbench/boardbench/internal/testenv"
	"github.com/boardbench/boardbench/puzzle/shark"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"boardbench": main,
		"oddbench": func() {
			impls := append(all.Implementations(), testImplementations()...)
			a := app{impls: impls, stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
			os.Exit(a.run(os.Args[1:]))
		},
	})
}

// A failingSolver answers its first calls correctly, and then leaves dst unwritten.
type failingSolver struct{ correctCalls int }

func (f *failingSolver) Shark(dst []int, src []shark.Board) {
	if f.correctCalls > 0 {
		f.correctCalls--
		bitpack.New().Shark(dst, src)
	}
}

// testImplementations are incomplete, wrong or unavailable. The scripts' oddbench command includes them.
func testImplementations() []impl.Implementation {
	return []impl.Implementation{
		{Name: "solo", NewShark: func() impl.SharkSolver { return bitpack.New() }},
		{Name: "wrong", NewShark: func() impl.SharkSolver { return &failingSolver{correctCalls: 0} }},
		{Name: "fading", NewShark: func() impl.SharkSolver { return &failingSolver{correctCalls: 1} }},
		{Name: "absent", NewShark: func() impl.SharkSolver { return nil }, Unavailable: errors.New("no such CPU")},
	}
}

func TestScripts(t *testing.T) {
	testenv.Need(t, "go", "git", "bash")
	testscript.Run(t, gateParams(t, "script"))
}

func scriptParams(t *testing.T, folder string) testscript.Params {
	goVars := []string{"GOCACHE", "GOMODCACHE", "GOPROXY", "GOPATH"}
	goValues := strings.Split(testenv.Shell(t, ".", "go env "+strings.Join(goVars, " ")), "\n")
	return testscript.Params{
		Dir:                 filepath.Join("testdata", folder),
		RequireExplicitExec: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": cmdExits,
			"await": cmdAwait,
			"tidy":  cmdTidy,
			"json":  cmdJSON,
		},
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, testenv.GitEnv...)
			for i, name := range goVars {
				env.Setenv(name, goValues[i])
			}
			env.Setenv("GOTOOLCHAIN", "local") // a script that wants a download says so
			env.Setenv("HOME", env.WorkDir+"/home")
			env.Setenv("PROJECT", testenv.Root(t))
			env.Setenv("TESTDATA", filepath.Join(testenv.Root(t), "cmd", "boardbench", "testdata"))
			return nil
		},
	}
}

// cmdExits implements "exits CODE COMMAND...". It runs a command that must exit with that code.
func cmdExits(ts *testscript.TestScript, _ bool, args []string) {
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

// cmdAwait implements "await FILE". It waits for a background command to write the file.
func cmdAwait(ts *testscript.TestScript, _ bool, args []string) {
	eventually(ts, args[0]+" never appeared", func() bool {
		info, err := os.Stat(ts.MkAbs(args[0]))
		return err == nil && info.Size() > 0
	})
}

// cmdTidy implements "tidy [PIDFILE...]". It checks that no temporary file is left,
// and that the processes named in the files exit.
func cmdTidy(ts *testscript.TestScript, _ bool, args []string) {
	if left, _ := os.ReadDir(ts.Getenv("TMPDIR")); len(left) > 0 {
		ts.Fatalf("left behind: %v", left)
	}
	for _, file := range args {
		pid, err := strconv.Atoi(strings.TrimSpace(ts.ReadFile(file)))
		ts.Check(err)
		eventually(ts, "a process is still running", func() bool { return hasExited(pid) })
	}
}

// hasExited reports whether a process is gone or is a zombie.
func hasExited(pid int) bool {
	p, err := os.FindProcess(pid)
	if err != nil || p.Signal(syscall.Signal(0)) != nil {
		return true
	}
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	return strings.Contains(string(stat), ") Z ")
}

// cmdJSON implements "json". It checks that the last command printed valid JSON.
func cmdJSON(ts *testscript.TestScript, _ bool, _ []string) {
	if !json.Valid([]byte(ts.ReadFile("stdout"))) {
		ts.Fatalf("the output is not JSON")
	}
}

// eventually polls done until it is true, and fails with message if that takes too long.
func eventually(ts *testscript.TestScript, message string, done func() bool) {
	deadline := time.Now().Add(2 * time.Minute)
	for !done() {
		if time.Now().After(deadline) {
			ts.Fatalf("%s", message)
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// The order is that of package worker's comment. If it is lost, rows that allocate take up to a tenth longer.
func TestWorkerStartsBeforeOtherCommands(t *testing.T) {
	testenv.Need(t, "go", "bash")
	t.Parallel()
	script := "go build -buildvcs=false -o %q . && GODEBUG=inittrace=1 %[1]q %s 2>&1 </dev/null"
	trace := testenv.Shell(t, ".", fmt.Sprintf(script, filepath.Join(t.TempDir(), "boardbench"), burst.WorkerArgument))
	total := 0
	for _, match := range regexp.MustCompile(`(\d+) bytes`).FindAllStringSubmatch(trace, -1) {
		bytes, _ := strconv.Atoi(match[1])
		total += bytes
	}
	// Package bench's test binary has about 200,000, and all of this program 800,000.
	if total == 0 || total > 220_000 {
		t.Errorf("init functions allocate %d bytes before the worker starts:\n%s", total, trace)
	}
}
