package solve

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/boardbench/boardbench/impl/hybrid"
	"github.com/boardbench/boardbench/internal/cli/exit"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/workload"
)

func solve(t *testing.T, in io.Reader, out io.Writer, differs func(error)) error {
	job := Job{
		Impl:    hybrid.Implementation(),
		Workers: 4,
		Inputs:  []suite.Input{suite.NewInput("-", in)},
		Out:     out,
		Differs: differs,
	}
	return Solve(t.Context(), suite.Shark(), job)
}

func TestAnswersKeepTheirOrderUpToBadInput(t *testing.T) {
	live, _ := workload.SharkNamed("live")
	set := live.Load().Repeat(40_000)
	var in, got, want strings.Builder
	for i, b := range set.Cases {
		in.WriteString(b.String())
		fmt.Fprintln(&want, set.Answers[i])
	}
	err := solve(t, strings.NewReader(in.String()+"1 2 3\n"), &got, nil)
	position := fmt.Sprintf("<stdin>:%d:", 4*len(set.Cases)+1)
	if exit.Code(err) != 2 || !strings.HasPrefix(err.Error(), position) || got.String() != want.String() {
		t.Errorf("got %v after %d of %d bytes", err, got.Len(), want.Len())
	}
}

// The test would deadlock if an answer waited for more input.
func TestATypedCaseIsAnsweredAtOnce(t *testing.T) {
	live, _ := workload.SharkNamed("live")
	set := live.Load()
	in, keyboard := io.Pipe()
	screen, out := io.Pipe()
	done := make(chan error)
	go func() { done <- solve(t, in, out, nil) }()
	answers := bufio.NewReader(screen)
	for i, b := range set.Cases[:3] {
		for line := range strings.Lines(b.String()) {
			fmt.Fprint(keyboard, line)
		}
		if got, _ := answers.ReadString('\n'); got != fmt.Sprintln(set.Answers[i]) {
			t.Errorf("got %q, want %d", got, set.Answers[i])
		}
	}
	if err := errors.Join(keyboard.Close(), <-done); err != nil {
		t.Error(err)
	}
}

func TestAnExpectedAnswerMayArriveAfterItsCaseWasAnswered(t *testing.T) {
	live, _ := workload.SharkNamed("live")
	set := live.Load()
	text := fmt.Sprintf("%s%d\n%s0\n%s", set.Cases[0], set.Answers[0], set.Cases[1], set.Cases[2])
	want := fmt.Sprintf("[<stdin>:10: case 2 expects 0, but the answer is %d]", set.Answers[1])
	for _, in := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
		var differences []error
		err := solve(t, in, io.Discard, func(err error) { differences = append(differences, err) })
		if exit.Code(err) != 1 || fmt.Sprint(differences) != want {
			t.Errorf("got %v and %v", err, differences)
		}
	}
}

func TestAFailedWriteDoesNotWaitForInput(t *testing.T) {
	silent, keyboard := io.Pipe()
	defer keyboard.Close()
	gone, out := io.Pipe()
	gone.Close()
	live, _ := workload.SharkNamed("live")
	in := io.MultiReader(strings.NewReader(live.Load().Cases[0].String()), silent)
	if err := solve(t, in, out, nil); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}
