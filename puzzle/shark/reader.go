package shark

import (
	"encoding/binary"
	"fmt"
	"io"

	"github.com/boardbench/boardbench/puzzle"
	"github.com/boardbench/boardbench/puzzle/internal/scan"
)

// NewReader returns a reader of the boards in r, which errors call file.
// It takes judge format, and the looser forms that docs/puzzles.md lists.
func NewReader(r io.Reader, file string) puzzle.Reader[Board] {
	return scan.NewReader(r, file, grammar{})
}

type grammar struct{}

func (grammar) Puzzle() puzzle.Name { return puzzle.Shark }

func (grammar) Width(_ *Board, row int) int {
	if row < Side {
		return 2 * Side
	}
	return 0
}

func (grammar) Describe(_ *Board, row int) string {
	return fmt.Sprintf("row %d of the board", row+1)
}

func (grammar) Fill(b *Board, row int, numbers []int) error {
	for col := range Side {
		if err := b.place(row*Side+col, numbers[2*col], numbers[2*col+1]); err != nil {
			return err
		}
	}
	return nil
}

// Decode gathers its objections in one word and never branches on a fish's
// number of digits, which no predictor could guess.
func (grammar) Decode(b *Board, text []byte) (size, lines int) {
	const window = 128 // a power of two above any offset, so that a mask replaces the bounds checks
	if len(text) < window+8 {
		return 0, 0
	}
	ahead := (*[window + 8]byte)(text)
	var at, seen, wrong uint64
	for cell := range b {
		word := binary.LittleEndian.Uint64(ahead[at%window:])
		tens := word >> 12 & 1 // set in a digit and clear in a space
		wrong |= (word&0xff ^ '1') & -tens
		word = word>>(8*tens&8) ^ uint64(separatorAfter(cell))<<24 ^ ' '<<8
		ones, direction := word&0xff-'0', word>>16&0xff-'1'
		wrong |= word&0xff00ff00 | direction>>3 | (ones|(ones+6))>>4
		number := ones + 10*tens
		seen |= 1 << (number & 31)
		b[cell] = Fish{uint8(number), Direction(direction + 1)}
		at += 4 + tens
	}
	if wrong != 0 || seen != (1<<Cells-1)<<1 {
		return 0, 0
	}
	return textSize, Side
}
