package all_test

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/impl/all"
	"github.com/boardbench/boardbench/impl/impltest"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/testenv"
)

func TestConformance(t *testing.T) {
	seen := map[string]bool{}
	for _, im := range all.Implementations() {
		if seen[im.Name] {
			t.Errorf("two implementations are called %s", im.Name)
		}
		seen[im.Name] = true
		t.Run(im.Name, func(t *testing.T) {
			t.Parallel()
			impltest.Run(t, im)
		})
	}
}

func TestOutsideCases(t *testing.T) {
	paths := slices.Concat(
		testenv.ExternalCases(t, "judge/*.in"),
		testenv.ExternalCases(t, "edge/*.in"),
		testenv.ExternalCases(t, "corpus/*-last-turns.in"),
	)
	for _, path := range paths {
		name, _, _ := strings.Cut(filepath.Base(path), "-")
		selection := suite.Selection{Puzzle: name, Input: new(suite.NewInput(path, nil))}
		rows, err := selection.Rows(all.Implementations())
		if err != nil {
			t.Fatal(err)
		}
		if got, want := rows[0].Workload.Load().Answers, testenv.Answers(t, path); !slices.Equal(got, want) {
			t.Errorf("%s: the oracle gives %v, want %v", path, got, want)
		}
		if _, err := suite.VerifyAll(rows, func(float64, string) {}); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
}

// A fresh solver that allocates nothing for a large batch also has bounded scratch memory.
func TestSolvingAllocatesNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	allocationFree := []string{"arena", "bitpack", "memo", "avx2", "neon", "hybrid"}
	for _, row := range suite.Cross(suite.Workloads(), all.Implementations()) {
		if !slices.Contains(allocationFree, row.Impl.Name) {
			continue
		}
		set := row.Workload.Load()
		count := func() float64 {
			solve := set.NewSolver(row.Impl).Solve
			dst := make([]int, len(set.Answers)/4)
			size := 1 // for the run that AllocsPerRun discards
			return testing.AllocsPerRun(1, func() {
				solve(dst[:size], 0)
				size = len(dst)
			})
		}
		// An allocation by the solver recurs with a new solver; an occasional one by the runtime does not.
		if allocs := min(count(), count()); allocs != 0 {
			t.Errorf("%s makes %v allocations", row, allocs)
		}
	}
}
