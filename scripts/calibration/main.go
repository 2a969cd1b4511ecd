// Calibration is the program behind scripts/calibrate. Run it from the root of the module.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/bisect"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/sys/atomicfile"
)

func main() {
	log.SetFlags(0)
	parts := map[string]func(*lab){"rows": (*lab).sixRows, "suite": (*lab).suite, "why": (*lab).explanations, "bisect": (*lab).bisections}
	names := os.Args[1:]
	if len(names) == 0 {
		names = []string{"rows", "suite"}
	}
	if slices.ContainsFunc(names, func(name string) bool { return parts[name] == nil }) {
		log.Fatal("usage: scripts/calibrate [rows] [suite] [why] [bisect]")
	}
	dir, err := os.MkdirTemp("", "calibration-")
	must(err)
	defer os.RemoveAll(dir)
	l := &lab{dir: dir}
	l.shell(".", "go build -o '"+dir+"/' ./cmd/boardbench golang.org/x/perf/cmd/benchstat")

	for _, name := range names {
		began := time.Now()
		l.record.Reset()
		parts[name](l)
		cpu, minutes := benchfile.Machine()[3].Value, int(time.Since(began).Round(time.Minute).Minutes())
		heading := fmt.Sprintf("# %s on %d shared cores of an %s, in %s\n", runtime.Version(), runtime.NumCPU(), cpu, ui.Count(minutes, "minute"))
		must(atomicfile.Write(filepath.Join("results", "calibration", name+".txt"), append([]byte(heading), l.record.Bytes()...)))
	}
}

// must ends the run. Half a calibration is of no use.
func must(err error) {
	if err != nil {
		log.Panic(err)
	}
}

// A lab is a folder with the tools and the repositories to try them on.
type lab struct {
	dir    string
	record bytes.Buffer
}

func (l *lab) note(fields ...string) {
	line := strings.Join(fields, " ")
	l.record.WriteString(line + "\n")
	log.Print(line)
}

func (l *lab) shell(dir, script string) string {
	cmd := exec.Command("bash", "-ec", script)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	out, err := cmd.Output()
	must(err)
	return string(out)
}

const commit = "git add -A; git -c user.name=calibrate -c user.email=calibrate@example.invalid commit -q --allow-empty -m change"

// repository commits a copy of some of the project's files, and returns its folder.
func (l *lab) repository(files string) string {
	dir, err := os.MkdirTemp(l.dir, "repo")
	must(err)
	l.shell(".", "cp -R "+files+" '"+dir+"'")
	l.shell(dir, "git init -q -b main; "+commit)
	return dir
}

// edit replaces the first from that follows after.
func edit(path, after, from, to string) {
	text, err := os.ReadFile(path)
	must(err)
	before, rest, _ := strings.Cut(string(text), after)
	if !strings.Contains(rest, from) {
		log.Panicf("%s has no %q after %q", path, from, after)
	}
	must(os.WriteFile(path, []byte(before+after+strings.Replace(rest, from, to, 1)), 0o666))
}

// gate runs boardbench in dir, and returns what it prints, whatever its verdict.
func gate[T verdict.Comparison | bisect.Result](l *lab, dir string, args ...string) (result T, took time.Duration) {
	var stderr bytes.Buffer
	cmd := exec.Command(filepath.Join(l.dir, "boardbench"), append(args, "--format", "json", "--out", filepath.Join(l.dir, "raw"))...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	began := time.Now()
	out, runErr := cmd.Output()
	if err := json.Unmarshal(out, &result); err != nil {
		must(errors.Join(runErr, errors.New(stderr.String())))
	}
	return result, time.Since(began)
}
