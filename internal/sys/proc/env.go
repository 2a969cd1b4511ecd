package proc

import (
	"context"
	"os/exec"
	"runtime"
	"slices"
	"strings"
)

// An ExecEnv is a working directory and the environment variables to run programs with.
type ExecEnv struct {
	Dir string
	Env []string // if a variable repeats, the last value is used
}

// With returns a copy of p with more environment variables.
func (p ExecEnv) With(env ...string) ExecEnv { return ExecEnv{p.Dir, slices.Concat(p.Env, env)} }

// In returns a copy of p with another working directory.
func (p ExecEnv) In(dir string) ExecEnv { return ExecEnv{dir, p.Env} }

// Getenv returns the value of a variable in p, or "" if it is not set. name must be in upper case.
func (p ExecEnv) Getenv(name string) string {
	for _, entry := range slices.Backward(p.Env) {
		if entryName, value := CutVariable(entry); entryName == name {
			return value
		}
	}
	return ""
}

// namesIgnoreCase says whether Path is the same variable as PATH. Only tests change it.
var namesIgnoreCase = runtime.GOOS == "windows"

// CutVariable splits an entry of an environment. Where names ignore case, it returns the name in upper case.
func CutVariable(entry string) (name, value string) {
	name, value, _ = strings.Cut(entry, "=")
	if namesIgnoreCase {
		name = strings.ToUpper(name)
	}
	return name, value
}

// Command is like the function Command, with p's directory and environment.
func (p ExecEnv) Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := Command(ctx, name, args...)
	cmd.Dir = p.Dir
	cmd.Env = p.With("PWD=" + p.Dir).Env
	return cmd
}
