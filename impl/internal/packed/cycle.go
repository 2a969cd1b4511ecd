package packed

import "github.com/boardbench/boardbench/puzzle/stacks"

// A mark is a remembered position.
type mark struct {
	pieces
	piles [16]uint16 // the pile that each piece is in
}

const (
	// firstMark is the turn of the first mark. Short games end before they pay for one.
	firstMark = 16
	// lookEvery is the number of turns between looks at the mark. A cycle's length is
	// nearly always a multiple of it, so looking more often would seldom find one sooner.
	lookEvery = 4
)

// Finish plays g on after the given number of turns, and returns its answer.
// It also says how often it looked for a repeat and whether it found one.
//
// The rules are deterministic, so a game that returns to an earlier position
// repeats the same turns for ever; as none of them ended it, it is endless.
// Brent's method finds the repeat with one mark, moved at doubling intervals.
func (g *Game) Finish(played int) (answer, looks int, repeated bool) {
	var m mark
	for turn, look, nextMark := played, played+firstMark, played+firstMark; ; look += lookEvery {
		for until := min(look, stacks.MaxTurns); turn < until; {
			if turn++; g.Turn() {
				return turn, looks, false
			}
		}
		if turn >= stacks.MaxTurns {
			return stacks.Endless, looks, false
		}
		if looks++; g.isAt(&m) {
			return stacks.Endless, looks, true
		}
		if turn == nextMark {
			g.setMark(&m)
			nextMark += turn - played
		}
	}
}

func (g *Game) setMark(m *mark) {
	m.pieces = g.pieces
	for number := uint32(1); number <= g.count; number++ {
		m.piles[number&15] = g.piles[g.cell[number&15]]
	}
}

func (g *Game) isAt(m *mark) bool {
	// Four pieces are tested in one branch, which is then almost never taken.
	if (g.cell[1]^m.cell[1])|(g.cell[2]^m.cell[2])|(g.cell[3]^m.cell[3])|(g.cell[4]^m.cell[4]) != 0 {
		return false
	}
	for number := uint32(1); number <= g.count; number++ {
		i := number & 15
		if g.cell[i] != m.cell[i] || g.step[i] != m.step[i] || g.piles[g.cell[i]] != m.piles[i] {
			return false
		}
	}
	return true
}
