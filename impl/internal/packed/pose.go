package packed

import "github.com/boardbench/boardbench/puzzle/shark"

// A Pose is a byte that holds a cell in its low nibble and a heading in its
// high one: 8 to 15 for the directions, or 0 for a fish that has been eaten.
type Pose uint8

const alive Pose = 0x80

// NewPose returns the pose of a living fish.
func NewPose(cell int, d shark.Direction) Pose { return alive | (Pose(d-shark.Up) << 4) | Pose(cell) }

// FirstBite returns the number of the top-left fish and the shark's pose after eating it.
func FirstBite(b *shark.Board) (number int, hunter Pose) {
	return int(b[0].Number), NewPose(0, b[0].Direction)
}

// Cell returns the cell of p.
func (p Pose) Cell() uint64 { return uint64(p & 15) }

// Alive returns 1 for a living fish and 0 for an eaten one, for code that must not branch.
func (p Pose) Alive() uint { return uint(p / alive) }

// Ray returns the cells ahead of p, nearest first, a byte each. Each byte is
// a living Pose, so that the word is zero exactly when no cell is left.
//
// A shark whose ray is empty faces the wall. It gains nothing wherever the fish go, so the
// searches do not move them for it. The step "prune" of package ladder shows what that saves.
func (p Pose) Ray() uint32 { return rays[p] }

// Onward is like Alive, for whether p has a cell ahead.
func (p Pose) Onward() uint { return Pose(rays[p]).Alive() }

// Moved returns a living fish's pose after its move, with the shark on the cell of hunter.
func (p Pose) Moved(hunter Pose) Pose { return moves[hunter.Cell()][p] }

var (
	moves = makeMoves()
	rays  = makeRays()
)

func makeMoves() (table [shark.Cells][256]Pose) {
	for hunter := range table {
		for cell := range shark.Cells {
			for start := shark.Up; start <= shark.UpRight; start++ {
				for d := start; ; d = d.Turned() {
					if next, ok := d.From(cell); ok && next != hunter {
						table[hunter][NewPose(cell, start)] = NewPose(next, d)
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
				table[NewPose(start, d)] |= uint32(NewPose(cell, d)) << shift
				shift += 8
			}
		}
	}
	return table
}
