package stacks

import (
	"fmt"
	"io"

	"github.com/boardbench/boardbench/puzzle"
	"github.com/boardbench/boardbench/puzzle/internal/scan"
)

// NewReader returns a reader of the games in r, which errors call file.
// It takes judge format, and the looser forms that docs/puzzles.md lists.
func NewReader(r io.Reader, file string) puzzle.Reader[Game] {
	return scan.NewReader(r, file, grammar{})
}

// In a game's text, row 0 is "N K", rows 1 to N are colours, and the rest are pieces.
type grammar struct{}

func (grammar) Puzzle() puzzle.Name { return puzzle.Stacks }

func (grammar) Width(g *Game, row int) int {
	switch size := int(g.Size); {
	case row == 0:
		return 2
	case row <= size:
		return size
	case row <= size+int(g.Count):
		return 3
	}
	return 0
}

func (grammar) Describe(g *Game, row int) string {
	switch size := int(g.Size); {
	case row == 0:
		return `the line "N K"`
	case row <= size:
		return fmt.Sprintf("row %d of the board", row)
	default:
		return fmt.Sprintf("piece %d", row-size)
	}
}

func (grammar) Fill(g *Game, row int, numbers []int) error {
	switch size := int(g.Size); {
	case row == 0:
		return g.resize(numbers[0], numbers[1])
	case row > size:
		return g.place(row-size-1, numbers[0], numbers[1], numbers[2])
	}
	for col, color := range numbers {
		if err := g.paint(row-1, col, color); err != nil {
			return err
		}
	}
	return nil
}

func (grammar) Decode(g *Game, text []byte) (size, lines int) {
	if len(text) <= maxTextSize {
		return 0, 0
	}
	*g = Game{}
	in := strictText{text: text}
	if g.resize(in.number(' '), in.number('\n')) != nil {
		return 0, 0
	}
	for row := range g.Size {
		in.colors(g.Colors[row][:g.Size])
	}
	for i := range int(g.Count) {
		row, col := in.number(' '), in.number(' ')
		if g.place(i, row, col, in.number('\n')) != nil {
			return 0, 0
		}
	}
	if in.invalid != 0 {
		return 0, 0
	}
	return in.at, 1 + int(g.Size) + int(g.Count)
}

// strictText reads exact judge format. It accumulates all errors in one word
// and never branches on the data, which is unpredictable.
type strictText struct {
	text    []byte
	at      int
	invalid uint // nonzero after any error
}

// number reads a number below 20 and the separator after it.
func (s *strictText) number(separator byte) int {
	tens := uint(s.text[s.at+1]) >> 4 & 1 // set in a digit and clear in a separator
	s.invalid |= uint(s.text[s.at]^'1') & -tens
	s.at += int(tens) + 2
	ones := uint(s.text[s.at-2] - '0')
	s.invalid |= (ones+6)>>4 | uint(s.text[s.at-1]^separator)
	return int(10*tens + ones)
}

func (s *strictText) colors(row []Color) {
	line := s.text[s.at:][:2*len(row)]
	invalid := uint(line[len(line)-1] ^ '\n')
	for col := range row {
		color := line[2*col] - '0'
		row[col] = Color(color)
		invalid |= (uint(color) + 1) >> 2
		if col > 0 {
			invalid |= uint(line[2*col-1] ^ ' ')
		}
	}
	s.at += len(line)
	s.invalid |= invalid
}
