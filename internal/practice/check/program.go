package check

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/sys/proc"
)

// A Program is someone's solution, ready to run. It is not sandboxed.
type Program struct {
	Scratch proc.Scratch
	Dir     string
	Args    []string
	Timeout time.Duration

	env        []string // added to the user's
	source     string   // if it was compiled here
	script     string   // the source's name in Scratch, if that is what runs
	inputNames []string // where it finds a case, besides standard input
}

// A Fault is a way of failing a case. The empty Fault is a pass.
type Fault string

// The faults.
const (
	WrongAnswer Fault = "wrong answer"
	Crash       Fault = "crash"
	TimeOut     Fault = "time-out"
	TooMuchText Fault = "too much output"
)

const (
	outputCap = 1 << 20
	errorsCap = 4 << 10
)

// An attempt is what a program did with one input.
type attempt struct {
	Fault  Fault
	output string // its tokens, joined by single spaces
	detail string
}

// try runs the program in a fresh process. A time-out must happen twice, as a
// busy machine can cause one.
func (p Program) try(ctx context.Context, input string, want int) (attempt, error) {
	a, err := p.once(ctx, input, want)
	if err == nil && a.Fault == TimeOut {
		return p.once(ctx, input, want)
	}
	return a, err
}

func (p Program) once(parent context.Context, input string, want int) (attempt, error) {
	stdin, dir, remove, err := p.writeInput(input)
	if err != nil {
		return attempt{}, err
	}
	defer remove()
	ctx, cancel := context.WithTimeout(parent, p.Timeout)
	defer cancel()
	stdout := &limitedBuffer{room: outputCap, overflow: cancel}
	stderr := &limitedBuffer{room: errorsCap, overflow: func() {}}
	cmd := p.Scratch.Command(ctx, dir, p.Args[0], p.Args[1:]...)
	cmd.Env = append(cmd.Env, p.env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, stderr
	err = proc.Run(cmd)

	output := strings.TrimPrefix(stdout.text.String(), "\ufeff")
	a := attempt{output: strings.Join(strings.Fields(output), " ")}
	_, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case parent.Err() != nil:
		return a, context.Cause(parent)
	case stdout.room < 0:
		a.Fault, a.detail = TooMuchText, fmt.Sprintf("it printed more than %d MiB", outputCap>>20)
	case err != nil && ctx.Err() != nil:
		a.Fault, a.detail = TimeOut, fmt.Sprintf("it was still running after %v", p.Timeout)
	case exited:
		a.Fault, a.detail = Crash, strings.TrimSpace(err.Error()+"\n"+stderr.text.String())
	case err != nil:
		return a, fmt.Errorf("cannot run the program: %w", err)
	case a.output != strconv.Itoa(want):
		a.Fault = WrongAnswer
	}
	return a, nil
}

// A limitedBuffer keeps the start of what is written to it.
type limitedBuffer struct {
	text     bytes.Buffer
	room     int // negative once something was dropped
	overflow func()
}

func (c *limitedBuffer) Write(p []byte) (int, error) {
	c.text.Write(p[:min(len(p), max(c.room, 0))])
	c.room = max(c.room-len(p), -1)
	if c.room < 0 {
		c.overflow()
	}
	return len(p), nil
}
