package bench

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/all"
	"github.com/boardbench/boardbench/impl/hybrid"
	"github.com/boardbench/boardbench/impl/parallel"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/gotest"
	"github.com/boardbench/boardbench/internal/suite/steps"
	"github.com/boardbench/boardbench/puzzle"
	"github.com/boardbench/boardbench/workload"
)

func BenchmarkShark(b *testing.B)  { Shark(b) }
func BenchmarkStacks(b *testing.B) { Stacks(b) }

func BenchmarkSharkMemory(b *testing.B)  { memory(b, "live", "deep") }
func BenchmarkStacksMemory(b *testing.B) { memory(b, "short", "mixed") }

func BenchmarkSharkSteps(b *testing.B)  { ladder(b, puzzle.Shark) }
func BenchmarkStacksSteps(b *testing.B) { ladder(b, puzzle.Stacks) }

func BenchmarkSharkSingle(b *testing.B)  { single(b, "live") }
func BenchmarkStacksSingle(b *testing.B) { single(b, "mixed") }

func BenchmarkSharkBatch(b *testing.B)  { batches(b, "live") }
func BenchmarkStacksBatch(b *testing.B) { batches(b, "short") }

func BenchmarkSharkThreads(b *testing.B) { threads(b, suite.Shark(), "live", 1<<20, parallel.Shark) }
func BenchmarkStacksThreads(b *testing.B) {
	threads(b, suite.Stacks(), "mixed", 1<<16, parallel.Stacks)
}

func BenchmarkSharkParse(b *testing.B)  { parse(b, suite.Shark(), "live") }
func BenchmarkStacksParse(b *testing.B) { parse(b, suite.Stacks(), "mixed") }

// skipIfShort leaves go test -short with the main comparison: BenchmarkShark and BenchmarkStacks.
func skipIfShort(b *testing.B) {
	if testing.Short() {
		b.Skip("-short runs only the main comparison")
	}
}

func rowsOf(b *testing.B, name string, impls []impl.Implementation) []suite.Row {
	rows, err := suite.Selection{Workloads: []string{name}}.Rows(impls)
	if err != nil {
		b.Fatal(err)
	}
	return rows
}

func memory(b *testing.B, workloads ...string) {
	skipIfShort(b)
	for _, name := range workloads {
		for _, row := range rowsOf(b, name, all.Implementations()) {
			gotest.BenchmarkMemory(b, row)
		}
	}
}

func ladder(b *testing.B, name puzzle.Name) {
	skipIfShort(b)
	for _, row := range steps.Rows(workloadsOf(name)) {
		gotest.Benchmark(b, row.Path(), row)
	}
}

func single(b *testing.B, name string) {
	skipIfShort(b)
	for _, row := range rowsOf(b, name, all.Implementations()) {
		path := row.Path()
		row.Batch = 1
		gotest.Benchmark(b, path, row)
	}
}

// batches leaves out the baseline, which takes no notice of the batch and would take most of the time.
// The two largest repeat the workload's cases. Package bench/sweep has large batches of distinct ones.
func batches(b *testing.B, name string) {
	skipIfShort(b)
	for _, size := range []int{1, 2, 4, 8, 32, 256, 4096, 65536} {
		for _, row := range rowsOf(b, name, all.Implementations()[1:]) {
			row.Batch, row.Workload = size, row.Workload.Repeated(size)
			gotest.Benchmark(b, row.Path(), row)
		}
	}
}

func named[C puzzle.Case](p suite.Puzzle[C], name string) workload.Workload[C] {
	return p.Workloads[slices.IndexFunc(p.Workloads, func(w workload.Workload[C]) bool { return w.Name == name })]
}

type parallelSolve[C puzzle.Case] func(context.Context, impl.Implementation, int, []int, []C) error

// threads wants a size that takes tens of milliseconds, beside which waking a thread is nothing.
func threads[C puzzle.Case](b *testing.B, p suite.Puzzle[C], name string, size int, solve parallelSolve[C]) {
	skipIfShort(b)
	gotest.PrintSettings()
	im := hybrid.Implementation()
	for jobs := 1; jobs <= runtime.GOMAXPROCS(0); jobs *= 2 {
		b.Run(fmt.Sprintf("workload=%s/threads=%d/impl=%s", name, jobs, im.Name), func(b *testing.B) {
			set := named(p, name).Load().Repeat(size)
			got := make([]int, len(set.Cases))
			pass := func() {
				if err := solve(b.Context(), im, jobs, got, set.Cases); err != nil {
					b.Fatal(err)
				}
			}
			pass() // or the page faults in got would weigh most on the row that fits the fewest passes
			clear(got)
			gotest.Loop(b, len(got), pass)
			if !slices.Equal(got, set.Answers) {
				b.Fatal("wrong answers")
			}
		})
	}
}

func parse[C puzzle.Case](b *testing.B, p suite.Puzzle[C], name string) {
	skipIfShort(b)
	gotest.PrintSettings()
	for _, form := range []struct{ name, lineEnd string }{{"judge", "\n"}, {"loose", " \r\n"}} {
		b.Run(fmt.Sprintf("workload=%s/form=%s", name, form.name), func(b *testing.B) {
			want := named(p, name).Load().Repeat(8192).Cases
			var text strings.Builder
			for _, c := range want {
				text.WriteString(strings.ReplaceAll(c.String(), "\n", form.lineEnd))
			}
			got := make([]C, 0, len(want))
			b.SetBytes(int64(text.Len()))
			pass := func() {
				got = got[:0]
				for r := p.NewReader(strings.NewReader(text.String()), name); ; {
					c, err := r.Read()
					if errors.Is(err, io.EOF) {
						return
					} else if err != nil {
						b.Fatal(err)
					}
					got = append(got, c)
				}
			}
			pass() // takes the page faults in got
			gotest.Loop(b, len(want), pass)
			if !slices.Equal(got, want) {
				b.Fatal("the cases changed in formatting and parsing")
			}
		})
	}
}
