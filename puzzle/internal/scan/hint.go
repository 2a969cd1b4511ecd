package scan

import (
	"slices"

	"github.com/boardbench/boardbench/puzzle"
)

// resembles names the puzzle whose first line numbers look like, if any. It
// only improves the message about a line that has already been refused.
func resembles(numbers []int) puzzle.Name {
	if len(numbers) >= 2 {
		size, count := numbers[0], numbers[1]
		inRange := 4 <= size && size <= 12 && 4 <= count && count <= 10
		isWholeGame := inRange && len(numbers) == 2+size*size+3*count && isColorRow(numbers[2:2+size])
		if inRange && len(numbers) == 2 || isWholeGame {
			return puzzle.Stacks
		}
	}
	isRowOrBoard := len(numbers) == 8 || len(numbers) == 32
	if isRowOrBoard && slices.Min(numbers) >= 1 && slices.Max(numbers) <= 16 && !isColorRow(numbers) {
		return puzzle.Shark
	}
	return ""
}

// isColorRow reports whether numbers look like the second line of a stacks game.
func isColorRow(numbers []int) bool {
	return len(numbers) >= 4 && slices.Min(numbers) >= 0 && slices.Max(numbers) <= 2
}
