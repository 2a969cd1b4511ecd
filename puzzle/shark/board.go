// Package shark defines Baekjoon problem 19236 (청소년 상어): its boards, their
// text form, and a plain simulation that is the oracle for every solver.
//
// A shark eats the top-left fish of a 4×4 board. Then the fish move in
// ascending order and the shark bites again, anywhere along its direction,
// until no fish is on that ray. The answer is the largest sum of eaten fish.
package shark

import (
	"fmt"
	"strconv"
)

// The board's dimensions.
const (
	Side  = 4
	Cells = Side * Side
)

// A Direction is numbered as in the problem: counter-clockwise from Up, which is 1.
type Direction uint8

// The directions.
const (
	Up Direction = iota + 1
	UpLeft
	Left
	DownLeft
	Down
	DownRight
	Right
	UpRight
)

// Turned returns the direction 45° counter-clockwise from d.
func (d Direction) Turned() Direction { return d%UpRight + 1 }

// From returns the cell one step from cell in direction d, and whether that is on the board.
func (d Direction) From(cell int) (next int, ok bool) {
	row, col := cell/Side, cell%Side
	switch d {
	case UpRight, Up, UpLeft:
		row--
	case DownLeft, Down, DownRight:
		row++
	}
	switch d {
	case UpLeft, Left, DownLeft:
		col--
	case DownRight, Right, UpRight:
		col++
	}
	return row*Side + col, 0 <= row && row < Side && 0 <= col && col < Side
}

// A Fish has a number from 1 to 16. The zero Fish is an empty cell.
type Fish struct {
	Number    uint8
	Direction Direction
}

// A Board lists the fish row by row, so that a cell's index is row*Side + column.
type Board [Cells]Fish

// Validate reports the first constraint of the problem that b breaks.
func (b Board) Validate() error {
	for cell, fish := range b {
		if err := b.place(cell, int(fish.Number), int(fish.Direction)); err != nil {
			return err
		}
	}
	return nil
}

// place puts a fish on cell, if it is valid beside those on the earlier cells.
func (b *Board) place(cell, number, direction int) error {
	if number < 1 || number > Cells {
		return fmt.Errorf("fish %d is out of range: fish are 1 to %d", number, Cells)
	}
	if direction < int(Up) || direction > int(UpRight) {
		return fmt.Errorf("direction %d of fish %d is out of range: directions are 1 to %d", direction, number, UpRight)
	}
	for earlier, fish := range b[:cell] {
		if int(fish.Number) == number {
			return fmt.Errorf("fish %d appears twice: it is already in row %d, column %d",
				number, earlier/Side+1, earlier%Side+1)
		}
	}
	b[cell] = Fish{uint8(number), Direction(direction)}
	return nil
}

// String returns b in judge format, with a final newline.
func (b Board) String() string {
	text := make([]byte, 0, textSize)
	for cell, fish := range b {
		text = append(strconv.AppendUint(text, uint64(fish.Number), 10), ' ')
		text = append(strconv.AppendUint(text, uint64(fish.Direction), 10), separatorAfter(cell))
	}
	return string(text)
}

// textSize is the length of every valid board in judge format: four bytes a
// cell, and a second digit for fish 10 to 16.
const textSize = 4*Cells + 7

func separatorAfter(cell int) byte { return "   \n"[cell%Side] }
