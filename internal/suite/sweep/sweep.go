// Package sweep varies one size of the problem, and finds where the ranking changes.
package sweep

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"

	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/puzzle"
	"github.com/boardbench/boardbench/puzzle/shark"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// A Dimension is a size that can be varied.
type Dimension struct {
	Key    string // in benchmark names, and for --sweep
	Family string // the benchmark family
	About  string // what the size counts

	// Workload names the workload that the cases are drawn from, or is "" if any workload can be varied.
	Workload string

	// inputs returns a row without an implementation for each size.
	inputs func(suite.Workload) []suite.Row
}

// ThreadsKey is the key of the dimension that varies the goroutines among which each pass is divided.
const ThreadsKey = "threads"

// Dimensions returns every dimension that can be swept.
func Dimensions() []Dimension {
	return []Dimension{
		{"batch", "Batch", "cases in a call", "", batchInputs},
		{"cases", "Cases", "distinct cases", "", distinctCaseInputs},
		{"depth", "Depth", "bites in the best hunt", "live", depthInputs},
		{"size", "Size", "cells on a side of the board", "mixed", boardSizeInputs},
		{"pieces", "Pieces", "pieces in a game", "mixed", pieceCountInputs},
		{ThreadsKey, "Threads", "goroutines", "", threadInputs},
	}
}

// Named returns the dimension with the given key. It panics if there is none.
func Named(key string) Dimension {
	all := Dimensions()
	return all[slices.IndexFunc(all, func(d Dimension) bool { return d.Key == key })]
}

// Vary returns a copy of each row for every size of d.
// Unless the user chose the workloads, it keeps only the rows of d's default workloads.
func (d Dimension) Vary(rows []suite.Row, userChoseWorkloads bool) (varied []suite.Row, err error) {
	for _, group := range suite.ByWorkload(rows) {
		w := group[0].Workload
		defaultWorkload := cmp.Or(d.Workload, suite.ShortCaseWorkload(w.Puzzle))
		if !userChoseWorkloads && w.Name != defaultWorkload {
			continue
		}
		if d.Workload != "" && w.Name != d.Workload {
			const message = "--sweep %s picks its cases from the workload %s, and cannot use %s"
			return nil, fmt.Errorf(message, d.Key, d.Workload, w)
		}
		inputs := d.inputs(w)
		if len(inputs) < 2 && d.Key != ThreadsKey {
			return nil, fmt.Errorf("%s has too few cases for --sweep %s", w.About, d.Key)
		}
		for _, input := range inputs {
			for _, row := range group {
				row.Workload = input.Workload
				row.Batch, row.Threads = input.Batch, input.Threads
				row.Family = d.Family
				varied = append(varied, row)
			}
		}
	}
	if len(varied) == 0 {
		const message = "--sweep %s varies the %s, which %s does not have"
		return nil, fmt.Errorf(message, d.Key, d.About, rows[0].Workload.Puzzle)
	}
	return varied, nil
}

// upTo returns the sizes that are below limit, followed by limit.
func upTo(limit int, sizes ...int) []int {
	below := slices.DeleteFunc(sizes, func(size int) bool { return size >= limit })
	return append(below, limit)
}

// maxCases keeps a sweep of a large file quick.
const maxCases = 1 << 14

func batchInputs(w suite.Workload) (inputs []suite.Row) {
	for _, size := range upTo(min(w.MaxDistinct(), maxCases), 1, 2, 4, 8, 16, 32, 256, 4096) {
		inputs = append(inputs, suite.Row{Workload: w.ForBatch(size), Batch: size})
	}
	return inputs
}

// distinctCaseInputs repeats a few cases up to the workload's size, so that no batch is small.
func distinctCaseInputs(w suite.Workload) (inputs []suite.Row) {
	for _, size := range upTo(min(w.MaxDistinct(), maxCases), 16, 64, 256, 512, 4096) {
		inputs = append(inputs, suite.Row{Workload: w.Distinct(size).Repeated(min(w.Size, maxCases))})
	}
	return inputs
}

func threadInputs(w suite.Workload) (inputs []suite.Row) {
	for _, count := range upTo(runtime.GOMAXPROCS(0), 1, 2, 3, 4, 6, 8, 12, 16, 32, 64, 128, 256) {
		inputs = append(inputs, suite.Row{Workload: w, Threads: count})
	}
	return inputs
}

func depthInputs(w suite.Workload) []suite.Row {
	depth := func(b shark.Board) int { return len(shark.BestHunt(b)) }
	return filteredInputs(suite.Shark(), w, "depth", []int{2, 3, 4, 5, 6, 7, 8}, depth)
}

func boardSizeInputs(w suite.Workload) []suite.Row {
	boardSize := func(g stacks.Game) int { return int(g.Size) }
	return filteredInputs(suite.Stacks(), w, "size", []int{4, 6, 8, 10, 12}, boardSize)
}

func pieceCountInputs(w suite.Workload) []suite.Row {
	pieceCount := func(g stacks.Game) int { return int(g.Count) }
	return filteredInputs(suite.Stacks(), w, "pieces", []int{4, 6, 8, 10}, pieceCount)
}

// filteredInputs returns one input per size. Each has w.Size cases of w's kind, all of that size.
func filteredInputs[C puzzle.Case](
	p suite.Puzzle[C], w suite.Workload, key string, sizes []int, sizeOf func(C) int,
) (inputs []suite.Row) {
	for _, size := range sizes {
		parameters := fmt.Sprintf("/%s=%d", key, size)
		hasSize := func(c C) bool { return sizeOf(c) == size }
		inputs = append(inputs, suite.Row{Workload: p.Where(w.Name, w.Size, parameters, hasSize)})
	}
	return inputs
}
