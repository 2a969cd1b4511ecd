package workload_test

import (
	"fmt"
	"testing"

	"github.com/boardbench/boardbench/internal/cases/oracle"
	"github.com/boardbench/boardbench/puzzle"
	"github.com/boardbench/boardbench/puzzle/shark"
	"github.com/boardbench/boardbench/puzzle/stacks"
	"github.com/boardbench/boardbench/workload"
)

// A hash that changes makes every saved result incomparable, so they are pinned here.
func Example() {
	for _, w := range workload.Shark() {
		fmt.Println(w.Name, len(w.Load().Cases), w.Hash())
	}
	for _, w := range workload.Stacks() {
		fmt.Println(w.Name, len(w.Load().Cases), w.Hash())
	}
	// Output:
	// uniform 2048 75729b40f1ce
	// live 2048 b0219e238a59
	// deep 256 ae945da367b1
	// short 1024 31319c6a6d05
	// long 512 e4288952afc2
	// endless 256 1c2c4584c7f0
	// mixed 512 a3d8b68e62d0
}

func ExampleSharkNamed() {
	for _, name := range []string{"deep", "long"} {
		w, ok := workload.SharkNamed(name)
		fmt.Println(name, ok, w.Size)
	}
	// Output:
	// deep true 256
	// long false 0
}

func TestShark(t *testing.T) {
	checkSets(t, workload.Shark(), oracle.Shark, map[string]func(b shark.Board, answer, work int) bool{
		"live": func(b shark.Board, _, _ int) bool {
			return shark.Down <= b[0].Direction && b[0].Direction <= shark.Right
		},
		"deep": func(_ shark.Board, _, states int) bool { return states >= 100 },
	})
}

func TestStacks(t *testing.T) {
	checkSets(t, workload.Stacks(), oracle.Stacks, map[string]func(g stacks.Game, answer, work int) bool{
		"short":   func(_ stacks.Game, answer, _ int) bool { return 1 <= answer && answer <= 20 },
		"long":    func(g stacks.Game, answer, _ int) bool { return g.Size == 12 && g.Count == 10 && answer >= 200 },
		"endless": func(_ stacks.Game, answer, _ int) bool { return answer == stacks.Endless },
	})
}

// checkSets checks each workload's set against the oracle and, if kinds has a predicate for it, against that.
func checkSets[C puzzle.Case](
	t *testing.T,
	workloads []workload.Workload[C],
	solve oracle.Func[C],
	kinds map[string]func(c C, answer, work int) bool,
) {
	for _, w := range workloads {
		set := w.Load()
		isOfKind := kinds[w.Name]
		total := 0
		for i, c := range set.Cases {
			answer, work := solve(c)
			total += work
			if answer != set.Answers[i] || isOfKind != nil && !isOfKind(c, answer, work) {
				t.Fatalf("%s: case %d has the wrong answer or kind:\n%s", w.Name, i+1, c)
			}
		}
		if total != set.Work || len(set.Cases) != w.Size {
			t.Errorf("%s has %d cases and work %d, but claims %d and %d",
				w.Name, len(set.Cases), total, w.Size, set.Work)
		}
		for first := range w.Generate(w.Seed) {
			if first != set.Cases[0] {
				t.Errorf("%s is not what its seed gives", w.Name)
			}
			break
		}
	}
}
