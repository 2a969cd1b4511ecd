package shark

import (
	"encoding/binary"
	"fmt"
	"io"
	"strconv"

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

// Decode accumulates all errors in one word and never branches on a fish's number
// of digits, which is unpredictable. FuzzShark checks it against the general parser.
func (grammar) Decode(b *Board, text []byte) (size, lines int) {
	const window = 128 // a power of two above any offset, so that a mask replaces the bounds checks
	if len(text) < window+8 {
		return 0, 0
	}
	ahead := (*[window + 8]byte)(text)
	var at, seen, invalid uint32
	for cell := range b {
		start := binary.LittleEndian.Uint16(ahead[at%window:])
		fish := &fishByStart[slotOf(start)]
		at += 1 + uint32(start>>12&1) // that bit is set in a digit and clear in a space
		// Next come a space, a direction and a separator. Subtracting their text for direction 1 leaves 0 to 7.
		directionOne := ' ' | '1'<<8 | uint32(separatorAfter(cell))<<16
		rest := binary.LittleEndian.Uint32(ahead[at%window:]) - directionOne
		invalid |= uint32(start^fish.start) | rest&0xfff8ff
		seen |= fish.bit
		b[cell] = Fish{fish.number, Direction(rest>>8) + Up}
		at += 3
	}
	if invalid != 0 || seen != 1<<Cells-1 {
		return 0, 0
	}
	return textSize, Side
}

// A fishPrefix is the first two bytes of a fish's text, such as "7 " or "12".
type fishPrefix struct {
	start  uint16
	number uint8
	bit    uint32
}

// slotOf is a perfect hash of the sixteen prefixes.
func slotOf(start uint16) uint16 { return (start + start>>8) % 32 }

var fishByStart = func() (table [32]fishPrefix) {
	for number := 1; number <= Cells; number++ {
		start := binary.LittleEndian.Uint16([]byte(strconv.Itoa(number) + " "))
		table[slotOf(start)] = fishPrefix{start, uint8(number), 1 << (number - 1)}
	}
	return table
}()
