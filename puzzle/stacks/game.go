// Package stacks defines Baekjoon problem 17837 (새로운 게임 2): its games, their
// text form, and a plain simulation that is the oracle for every solver.
//
// Pieces move in order over a coloured board, each carrying those above it.
// Red reverses the moved pieces, and blue or the edge turns the mover round.
// The answer is the turn in which a cell first holds four or more pieces.
package stacks

import (
	"fmt"
	"strconv"
)

// The problem's limits.
const (
	MinSize   = 4
	MaxSize   = 12
	MinPieces = 4
	MaxPieces = 10
	MaxTurns  = 1000
	EndHeight = 4 // a stack this high, or higher, ends the game
)

// Endless is the answer to a game that has not ended after MaxTurns turns.
const Endless = -1

// A Color is the colour of a cell, numbered as in the problem.
type Color uint8

// The colours.
const (
	White Color = iota
	Red
	Blue
)

// A Direction is numbered as in the problem, from Right, which is 1.
type Direction uint8

// The directions.
const (
	Right Direction = iota + 1
	Left
	Up
	Down
)

// Reversed returns the opposite of d.
func (d Direction) Reversed() Direction {
	if d == Right || d == Up {
		return d + 1
	}
	return d - 1
}

// A Cell is a position, 1-based as in the problem.
type Cell struct{ Row, Col uint8 }

// From returns the cell one step from c in direction d. It may be off the board.
func (d Direction) From(c Cell) Cell {
	switch d {
	case Right:
		c.Col++
	case Left:
		c.Col--
	case Up:
		c.Row--
	case Down:
		c.Row++
	}
	return c
}

// A Piece stands on a cell and faces a direction.
type Piece struct {
	Cell      Cell
	Direction Direction
}

// A Game is a board and its starting pieces. Colours beyond Size and pieces
// beyond Count are ignored.
type Game struct {
	Size   uint8                   // N in the problem
	Count  uint8                   // K in the problem
	Colors [MaxSize][MaxSize]Color // Colors[0][0] is row 1, column 1
	Pieces [MaxPieces]Piece        // Pieces[0] is piece 1
}

// ColorAt returns the colour of c. Off the board it is Blue, as the edge acts.
func (g *Game) ColorAt(c Cell) Color {
	if size := min(g.Size, MaxSize); c.Row < 1 || c.Row > size || c.Col < 1 || c.Col > size {
		return Blue
	}
	return g.Colors[c.Row-1][c.Col-1]
}

// Validate reports the first constraint of the problem that g breaks.
func (g Game) Validate() error {
	if err := g.resize(int(g.Size), int(g.Count)); err != nil {
		return err
	}
	for row := range int(g.Size) {
		for col, color := range g.Colors[row][:g.Size] {
			if err := g.paint(row, col, int(color)); err != nil {
				return err
			}
		}
	}
	for i, p := range g.Pieces[:g.Count] {
		if err := g.place(i, int(p.Cell.Row), int(p.Cell.Col), int(p.Direction)); err != nil {
			return err
		}
	}
	return nil
}

func (g *Game) resize(size, count int) error {
	if size < MinSize || size > MaxSize {
		return fmt.Errorf("board size %d is out of range: N is %d to %d", size, MinSize, MaxSize)
	}
	if count < MinPieces || count > MaxPieces {
		return fmt.Errorf("piece count %d is out of range: K is %d to %d", count, MinPieces, MaxPieces)
	}
	g.Size, g.Count = uint8(size), uint8(count)
	return nil
}

func (g *Game) paint(row, col, color int) error {
	if color < int(White) || color > int(Blue) {
		return fmt.Errorf("colour %d in row %d, column %d is out of range: colours are 0, 1 and 2",
			color, row+1, col+1)
	}
	g.Colors[row][col] = Color(color)
	return nil
}

// place sets piece i, if it is valid beside the earlier pieces.
func (g *Game) place(i, row, col, direction int) error {
	if size := int(g.Size); row < 1 || row > size || col < 1 || col > size {
		return fmt.Errorf("piece %d is off the board at row %d, column %d: rows and columns are 1 to %d",
			i+1, row, col, size)
	}
	if direction < int(Right) || direction > int(Down) {
		return fmt.Errorf("direction %d of piece %d is out of range: directions are 1 to %d", direction, i+1, Down)
	}
	cell := Cell{uint8(row), uint8(col)}
	for earlier, p := range g.Pieces[:i] {
		if p.Cell == cell {
			return fmt.Errorf("pieces %d and %d start on one cell, row %d, column %d", earlier+1, i+1, row, col)
		}
	}
	g.Pieces[i] = Piece{cell, Direction(direction)}
	return nil
}

// String returns g in judge format, with a final newline.
func (g Game) String() string {
	text := appendLine(make([]byte, 0, maxTextSize), g.Size, g.Count)
	size := min(g.Size, MaxSize)
	for row := range size {
		text = appendLine(text, g.Colors[row][:size]...)
	}
	for _, p := range g.Pieces[:min(g.Count, MaxPieces)] {
		text = appendLine(text, p.Cell.Row, p.Cell.Col, uint8(p.Direction))
	}
	return string(text)
}

// maxTextSize bounds the length of a valid game in judge format.
const maxTextSize = len("12 10\n") + 2*MaxSize*MaxSize + MaxPieces*len("12 12 4\n")

func appendLine[N ~uint8](text []byte, numbers ...N) []byte {
	for _, n := range numbers {
		text = append(strconv.AppendUint(text, uint64(n), 10), ' ')
	}
	text[len(text)-1] = '\n'
	return text
}
