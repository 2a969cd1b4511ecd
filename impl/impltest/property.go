package impltest

import (
	"pgregory.net/rapid"

	"github.com/boardbench/boardbench/puzzle/shark"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// Property-based cases are biased towards extremes, such as many pieces in one corner
// or a board of one colour, which uniform sampling seldom produces.

// properties draws from fixed seeds, so that a failure is reproducible.
func (s subject[C]) properties() error {
	const batches, largest = 40, 40
	solver := s.newSolver()
	for seed := range batches {
		cases := rapid.SliceOfN(s.arbitrary, 0, largest).Example(seed)
		if err := solver.verify(s.oracle.Answered(cases)); err != nil {
			return err
		}
	}
	return nil
}

func anyBoard() *rapid.Generator[shark.Board] {
	return rapid.Custom(func(t *rapid.T) (b shark.Board) {
		for cell, index := range rapid.Permutation(upTo(shark.Cells)).Draw(t, "fish") {
			// Counting from Down makes the simplest board one on which the search starts.
			turns := rapid.Uint8Range(0, 7).Draw(t, "direction")
			heading := (shark.Down - shark.Up + shark.Direction(turns)) % 8
			b[cell] = shark.Fish{Number: index + 1, Direction: shark.Up + heading}
		}
		return b
	})
}

func anyGame() *rapid.Generator[stacks.Game] {
	return rapid.Custom(func(t *rapid.T) (g stacks.Game) {
		g.Size = rapid.Uint8Range(stacks.MinSize, stacks.MaxSize).Draw(t, "N")
		g.Count = rapid.Uint8Range(stacks.MinPieces, stacks.MaxPieces).Draw(t, "K")
		anyColor := rapid.SampledFrom([]stacks.Color{stacks.White, stacks.Red, stacks.Blue})
		palette := rapid.SliceOfN(anyColor, 1, 6).Draw(t, "palette")
		for _, cell := range upTo(g.Size * g.Size) {
			g.Colors[cell/g.Size][cell%g.Size] = rapid.SampledFrom(palette).Draw(t, "colour")
		}
		cells := rapid.Permutation(upTo(g.Size*g.Size)).Draw(t, "cells")
		for i, cell := range cells[:g.Count] {
			g.Pieces[i].Cell = stacks.Cell{Row: cell/g.Size + 1, Col: cell%g.Size + 1}
			g.Pieces[i].Direction = stacks.Direction(rapid.Uint8Range(1, 4).Draw(t, "direction"))
		}
		return g
	})
}

func upTo(n uint8) (all []uint8) {
	for i := range n {
		all = append(all, i)
	}
	return all
}
