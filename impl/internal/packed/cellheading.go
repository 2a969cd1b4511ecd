package packed

import "github.com/boardbench/boardbench/puzzle/shark"

// A CellHeading locates a fish or the shark in one byte. The low nibble is the cell. The
// high nibble is the heading: 8 to 15 for the eight directions, or 0 for an eaten fish.
type CellHeading uint8

const alive CellHeading = 0x80

// NewCellHeading returns the cell and heading of a living fish.
func NewCellHeading(cell int, d shark.Direction) CellHeading {
	return alive | (CellHeading(d-shark.Up) << 4) | CellHeading(cell)
}

// FirstBite returns the number of the top-left fish, and the shark's cell and heading after eating it.
func FirstBite(b *shark.Board) (number int, sharkAt CellHeading) {
	return int(b[0].Number), NewCellHeading(0, b[0].Direction)
}

// Cell returns the cell of c.
func (c CellHeading) Cell() uint64 { return uint64(c & 15) }

// AliveBit returns 1 for a living fish and 0 for an eaten one, for code that must not branch.
func (c CellHeading) AliveBit() uint { return uint(c / alive) }

// Ray returns the cells ahead of c, one per byte, nearest first. Each byte is the
// CellHeading of a living fish, so the word is zero exactly when no cell is left.
//
// A shark with an empty ray faces the wall and cannot eat again, so the searches skip
// the fish's moves for it. The ladder step "prune" measures what that saves.
func (c CellHeading) Ray() uint32 { return rays[c] }

// HasRayBit returns 1 if c has a cell ahead and 0 if not, for code that must not branch.
func (c CellHeading) HasRayBit() uint { return CellHeading(rays[c]).AliveBit() }

// Moved returns a living fish's cell and heading after its move, with the shark on sharkAt's cell.
func (c CellHeading) Moved(sharkAt CellHeading) CellHeading { return moves[sharkAt.Cell()][c] }

var (
	moves = makeMoves() // by the shark's cell and the fish's CellHeading
	rays  = makeRays()  // by CellHeading
)

func makeMoves() (table [shark.Cells][256]CellHeading) {
	for sharkCell := range table {
		for cell := range shark.Cells {
			for start := shark.Up; start <= shark.UpRight; start++ {
				for d := start; ; d = d.Turned() {
					if next, ok := d.From(cell); ok && next != sharkCell {
						table[sharkCell][NewCellHeading(cell, start)] = NewCellHeading(next, d)
						break
					}
				}
			}
		}
	}
	return table
}

func makeRays() (table [256]uint32) {
	for start := range shark.Cells {
		for d := shark.Up; d <= shark.UpRight; d++ {
			shift := 0
			for cell, ok := d.From(start); ok; cell, ok = d.From(cell) {
				table[NewCellHeading(start, d)] |= uint32(NewCellHeading(cell, d)) << shift
				shift += 8
			}
		}
	}
	return table
}
