package packed

import "github.com/boardbench/boardbench/puzzle/stacks"

// Stride is the distance between rows: a cell is the byte row*Stride + column.
// Rows and columns count from 1, which leaves room for a blue border.
const Stride = 16

// A Game is a stacks game in progress. Its zero value is ready for Load.
type Game struct {
	colors [256]stacks.Color
	piles  [256]uint16 // by cell: a nibble for each piece's number, the top piece lowest
	pieces
	count uint32
}

// pieces is indexed by a piece's number, from 1.
type pieces struct {
	cell [16]uint8
	step [16]uint8 // what a move adds to cell, modulo 256
}

var steps = [8]uint8{stacks.Right: 1, stacks.Left: 256 - 1, stacks.Up: 256 - Stride, stacks.Down: Stride}

var blueRow = [Stride]stacks.Color{2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2}

// Load sets g to the start of from.
func (g *Game) Load(from *stacks.Game) {
	g.loadBoard(from)
	for i, p := range from.Pieces[:g.count] {
		g.place(i, p, 0)
	}
}

// Resume sets g to a later position of from, given how many pieces lie on top of each piece.
func (g *Game) Resume(from *stacks.Game, pieces *[stacks.MaxPieces]stacks.Piece, above *[stacks.MaxPieces]uint8) {
	g.loadBoard(from)
	for i, p := range pieces[:g.count] {
		g.place(i, p, above[i])
	}
}

func (g *Game) loadBoard(from *stacks.Game) {
	size := int(min(from.Size, stacks.MaxSize))
	*(*[Stride]stacks.Color)(g.colors[:]) = blueRow
	*(*[Stride]stacks.Color)(g.colors[(size+1)*Stride:]) = blueRow
	for row := range size {
		line := (*[Stride]stacks.Color)(g.colors[(row+1)*Stride:])
		colors := from.Colors[row]
		*(*[stacks.MaxSize]stacks.Color)(line[1:]) = colors
		line[0] = stacks.Blue
		line[size+1] = stacks.Blue
	}
	clear(g.piles[:])
	g.count = uint32(min(from.Count, stacks.MaxPieces))
}

func (g *Game) place(i int, p stacks.Piece, above uint8) {
	number := (i + 1) & 15
	cell := p.Cell.Row*Stride + p.Cell.Col
	g.cell[number] = cell
	g.step[number] = steps[p.Direction&7]
	g.piles[cell] |= uint16(number) << ((4 * above) & 15)
}

// Turn plays one turn and reports whether the game ended in it.
//
// Whether a piece bounces, how many pieces it carries and whether they land on red
// are unpredictable, so arithmetic and tables decide those in place of branches.
// Whether it is blocked, and whether it carries anything, are worth a branch. Both
// neighbours are loaded up front, so that a misprediction is detected early.
func (g *Game) Turn() (ended bool) {
	for number, count := uint32(1), g.count&15; number <= count; number++ {
		from, step := g.cell[number], g.step[number]
		ahead, behind := g.colors[from+step], g.colors[from-step]
		bounce := -uint8(ahead / stacks.Blue) // all ones if the cell ahead is blue
		step = (step ^ bounce) - bounce       // negated on a bounce
		g.step[number] = step
		if ahead&behind >= stacks.Blue { // blocked both ways
			continue
		}

		to := from + step
		pile := uint32(g.piles[from])
		if pile&15 == number { // on top, as most pieces are
			landed := (uint32(g.piles[to]) << 4) | number
			if landed > fullPile {
				return true
			}
			g.piles[from] = uint16(pile >> 4)
			g.piles[to] = uint16(landed)
			g.cell[number] = to
			continue
		}

		// The piece is second or third from the top, and carries those above it.
		top, second := pile&15, (pile>>4)&15
		isThird := ((second ^ number) + 15) / 16 // 1 or 0
		width := (8 + 4*isThird) & 31
		remaining := pile >> width
		moved := pile ^ (remaining << width)
		g.piles[from] = uint16(remaining)
		g.cell[number], g.cell[top], g.cell[second] = to, to, to

		landed := (uint32(g.piles[to]) << width) | uint32(landings[g.colors[to]&1][moved&fullPile])
		if landed > fullPile {
			return true
		}
		g.piles[to] = uint16(landed)
	}
	return false
}

// fullPile masks three pieces. A taller pile ends the game.
const fullPile = 0xfff

// landings maps a colour and a moved pile to the pile that lands: unchanged on white, reversed on red.
var landings = makeLandings()

func makeLandings() (table [2][fullPile + 1]uint16) {
	for pile := range uint16(len(table[0])) {
		table[stacks.White][pile] = pile
		for rest := pile; rest != 0; rest >>= 4 {
			table[stacks.Red][pile] = (table[stacks.Red][pile] << 4) | (rest & 15)
		}
	}
	return table
}
