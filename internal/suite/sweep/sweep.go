// Package sweep varies one size of the problem, and finds where the ranking changes.
package sweep

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/puzzle"
	"github.com/boardbench/boardbench/puzzle/shark"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// A Dimension is a size that can be varied.
type Dimension struct {
	Key    string // in benchmark names, and for --sweep
	Family string // of its benchmarks
	Title  string
	About  string // what the size counts

	// Workload is the kind from which it picks its cases, or "" if it can vary any.
	Workload string

	// inputs returns a row without an implementation for each size.
	inputs func(suite.Workload) []suite.Row
}

// Dimensions returns all that can be varied.
func Dimensions() []Dimension {
	return []Dimension{
		{"batch", "Batch", "Batch size", "cases in a call", "", batches},
		{"cases", "Cases", "Distinct cases", "distinct cases", "", distinctCases},
		{"depth", "Depth", "Depth of the search", "bites in the best hunt", "live", depths},
		{"size", "Size", "Board size", "cells on a side of the board", "mixed", sizes},
		{"pieces", "Pieces", "Pieces", "pieces in a game", "mixed", pieces},
	}
}

// Named returns the dimension with that key, which must be one.
func Named(key string) Dimension {
	return Dimensions()[slices.IndexFunc(Dimensions(), func(d Dimension) bool { return d.Key == key })]
}

// Vary returns rows at each size. Unless the user has chosen their workloads, it keeps the usual ones for d.
func (d Dimension) Vary(rows []suite.Row, isChosen bool) (varied []suite.Row, err error) {
	for _, group := range suite.ByWorkload(rows) {
		w := group[0].Workload
		if !isChosen && w.Name != cmp.Or(d.Workload, suite.Brief(w.Puzzle)) {
			continue
		}
		if d.Workload != "" && w.Name != d.Workload {
			return nil, fmt.Errorf("--sweep %s picks its cases from the workload %s, and cannot use %s", d.Key, d.Workload, w)
		}
		inputs := d.inputs(w)
		if len(inputs) < 2 {
			return nil, fmt.Errorf("%s has too few cases for --sweep %s", w.About, d.Key)
		}
		for _, input := range inputs {
			for _, row := range group {
				row.Workload, row.Batch, row.Family = input.Workload, input.Batch, d.Family
				varied = append(varied, row)
			}
		}
	}
	if len(varied) == 0 {
		return nil, fmt.Errorf("--sweep %s varies the %s, which %s does not have", d.Key, d.About, rows[0].Workload.Puzzle)
	}
	return varied, nil
}

// upTo returns those of sizes that are below most, and then most.
func upTo(most int, sizes ...int) []int {
	return append(slices.DeleteFunc(sizes, func(size int) bool { return size >= most }), most)
}

// mostCases keeps a sweep of a large file quick.
const mostCases = 1 << 14

func batches(w suite.Workload) (inputs []suite.Row) {
	for _, size := range upTo(min(w.MostDistinct(), mostCases), 1, 2, 4, 8, 16, 32, 256, 4096) {
		inputs = append(inputs, suite.Row{Workload: w.ForBatch(size), Batch: size})
	}
	return inputs
}

// distinctCases repeats a few cases up to the workload's size, so that no batch is small.
func distinctCases(w suite.Workload) (inputs []suite.Row) {
	for _, size := range upTo(min(w.MostDistinct(), mostCases), 16, 64, 256, 512, 4096) {
		inputs = append(inputs, suite.Row{Workload: w.Distinct(size).Repeated(min(w.Size, mostCases))})
	}
	return inputs
}

func depths(w suite.Workload) []suite.Row {
	return where(suite.Shark(), w, "depth", []int{2, 3, 4, 5, 6, 7, 8}, func(b shark.Board) int { return len(shark.BestHunt(b)) })
}

func sizes(w suite.Workload) []suite.Row {
	return where(suite.Stacks(), w, "size", []int{4, 6, 8, 10, 12}, func(g stacks.Game) int { return int(g.Size) })
}

func pieces(w suite.Workload) []suite.Row {
	return where(suite.Stacks(), w, "pieces", []int{4, 6, 8, 10}, func(g stacks.Game) int { return int(g.Count) })
}

// where returns, for each of values, as many cases as w has that are of its kind and of that size.
func where[C puzzle.Case](p suite.Puzzle[C], w suite.Workload, key string, values []int, sizeOf func(C) int) (inputs []suite.Row) {
	for _, value := range values {
		parameters := fmt.Sprintf("/%s=%d", key, value)
		inputs = append(inputs, suite.Row{Workload: p.Where(w.Name, w.Size, parameters, func(c C) bool { return sizeOf(c) == value })})
	}
	return inputs
}
