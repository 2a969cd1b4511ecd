package impltest

import (
	"slices"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/bitpack"
	"github.com/boardbench/boardbench/internal/practice/mistake"
	"github.com/boardbench/boardbench/puzzle/shark"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

type sharkFunc func([]int, []shark.Board)

func (f sharkFunc) Shark(dst []int, src []shark.Board) { f(dst, src) }

type stacksFunc func(stacks.Game) int

func (f stacksFunc) Stacks(dst []int, src []stacks.Game) {
	for i, g := range src {
		dst[i] = f(g)
	}
}

func runCheck(im impl.Implementation, name string) error {
	all := checks(im, hangLimit)
	return all[slices.IndexFunc(all, func(c check) bool { return c.name == name })].run()
}

func TestContractViolationsAreCaught(t *testing.T) {
	for _, test := range []struct {
		check, want string
		afterwards  sharkFunc
	}{
		{"shark/random", "changed its input", func(_ []int, src []shark.Board) { src[0][0].Number++ }},
		{"shark/random", "wrote outside dst", func(dst []int, _ []shark.Board) { _ = append(dst, 0) }},
		{"shark/properties", "got 0", func(dst []int, _ []shark.Board) { clear(dst) }},
		{"shark/batches", "panicked", func(dst []int, _ []shark.Board) { _ = dst[0] }},
		{"shark/batches", "case 33 in a batch of 33", func(dst []int, _ []shark.Board) {
			clear(dst[min(len(dst), 32):])
		}},
		{"shark/invalid", "panicked", func(_ []int, src []shark.Board) { _ = src[0][src[0][0].Number-1] }},
		{"shark/neighbours", "case 1 in a batch of 4", func(dst []int, src []shark.Board) {
			if len(src) == 4 && src[3].Validate() != nil {
				dst[0]++
			}
		}},
	} {
		im := impl.Implementation{NewShark: func() impl.SharkSolver {
			return sharkFunc(func(dst []int, src []shark.Board) {
				bitpack.New().Shark(dst, src)
				test.afterwards(dst, src)
			})
		}}
		if err := runCheck(im, test.check); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %s", test.check, err, test.want)
		}
	}
}

func TestKnownCasesCatchEveryMistakeInTheTurnLoop(t *testing.T) {
	for _, m := range mistake.Stacks() {
		im := impl.Implementation{NewStacks: func() impl.StacksSolver { return stacksFunc(m.Solve) }}
		if runCheck(im, "stacks/known") == nil {
			t.Errorf("%s passes", m.Name)
		}
	}
}

func TestDescriptionsAreChecked(t *testing.T) {
	for _, im := range []impl.Implementation{{Name: "idle"}, impl.Both("two-words", "", bitpack.New)} {
		if checkDescription(im) == nil {
			t.Errorf("%s is accepted", im.Name)
		}
	}
}
