package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// commitScript commits every file in the current folder.
const commitScript = "git add -A; " +
	"git -c user.name=calibrate -c user.email=calibrate@example.invalid commit -q --allow-empty -m change"

// A calibrator runs one scenario and collects its results.
type calibrator struct {
	dir    string // holds the boardbench and benchstat binaries, and the test repositories
	output strings.Builder
}

// record adds a line to the results, and logs it.
func (c *calibrator) record(fields ...string) {
	line := strings.Join(fields, " ")
	c.output.WriteString(line + "\n")
	log.Print(line)
}

// newRepo commits a copy of some of the project's files to a new repository, and returns its folder.
// The paths are separated by spaces.
func (c *calibrator) newRepo(paths string) string {
	dir, err := os.MkdirTemp(c.dir, "repo")
	must(err)
	shell(".", "cp -R "+paths+" '"+dir+"'")
	shell(dir, "git init -q -b main; "+commitScript)
	return dir
}

// runBoardbench runs c's boardbench in dir, and returns its JSON output.
// An exit status other than 0 is no error by itself, because a regression causes one too.
func runBoardbench[Result any](c *calibrator, dir string, args ...string) (result Result) {
	args = append(args, "--format", "json", "--out", filepath.Join(c.dir, "raw"))
	var stderr bytes.Buffer
	cmd := exec.Command(filepath.Join(c.dir, "boardbench"), args...)
	cmd.Dir = dir
	cmd.Stderr = &stderr
	out, runErr := cmd.Output()
	if err := json.Unmarshal(out, &result); err != nil {
		must(errors.Join(runErr, errors.New(stderr.String())))
	}
	return result
}

// shell runs a bash script in dir, and returns its standard output.
func shell(dir, script string) string {
	cmd := exec.Command("bash", "-ec", script)
	cmd.Dir = dir
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	must(err)
	return string(out)
}

// replaceAfter edits a file: it replaces the first occurrence of from that follows marker.
func replaceAfter(path, marker, from, to string) {
	text, err := os.ReadFile(path)
	must(err)
	before, after, _ := strings.Cut(string(text), marker)
	if !strings.Contains(after, from) {
		log.Panicf("%s has no %q after %q", path, from, marker)
	}
	edited := before + marker + strings.Replace(after, from, to, 1)
	must(os.WriteFile(path, []byte(edited), 0o666))
}
