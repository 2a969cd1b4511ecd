package impltest

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/internal/testenv"
	"github.com/boardbench/boardbench/puzzle/shark"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// outputOf runs the current test again in a child process and without -v, where it checks im.
// It returns what a user would see.
func outputOf(t *testing.T, im impl.Implementation, limit time.Duration) string {
	t.Helper()
	const inChild = "IMPLTEST_IN_CHILD"
	if os.Getenv(inChild) != "" {
		run(t, im, limit)
		t.SkipNow()
	}
	testenv.Need(t)
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), inChild+"=1")
	output, err := child.CombinedOutput()
	if err == nil {
		t.Fatalf("the solver passes:\n%s", output)
	}
	return string(output)
}

func newWrongStacks() impl.StacksSolver { return stacksFunc(func(stacks.Game) int { return 0 }) }

// Output that is still buffered is lost if the solver ends the process.
func TestWrongAnswersAreShownBeforeAnyInvalidCaseIsTried(t *testing.T) {
	im := sharkWithHook(func(src []shark.Board) {
		if slices.ContainsFunc(src, isInvalid) {
			os.Exit(3)
		}
	})
	im.NewStacks = newWrongStacks
	if output := outputOf(t, im, hangLimit); !strings.Contains(output, "/stacks/random: got 0, want") {
		t.Errorf("the wrong answer is not shown:\n%s", output)
	}
}

func TestNoCheckFollowsAHang(t *testing.T) {
	im := sharkWithHook(func([]shark.Board) { select {} })
	im.NewStacks = newWrongStacks
	output := outputOf(t, im, 50*time.Millisecond)
	if strings.Count(output, "    --- FAIL") != 1 || !strings.Contains(output, "the solver hangs") {
		t.Errorf("want one check that fails, with a hang:\n%s", output)
	}
}
