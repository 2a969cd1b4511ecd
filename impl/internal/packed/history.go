package packed

import (
	"encoding/binary"

	"github.com/boardbench/boardbench/puzzle/stacks"
)

const (
	// FirstLook is the turn of the first look for a repeat. Many games end before they pay for one.
	FirstLook = 8
	// LookEvery is the number of turns between looks. A cycle's length is nearly
	// always a multiple of it, so looking more often would seldom find one sooner.
	LookEvery = 4

	// slotBits gives eight slots for each position. A collision overwrites, which loses only time.
	slotBits = 11
)

// A History is the positions that one game has been in. Its zero value is ready for use.
//
// The rules are deterministic, so a game that returns to an earlier position repeats
// the same turns for ever. As none of them ended it, it is endless.
// TestEndlessGamesAreCutShort shows that this happens.
type History struct {
	positions [stacks.MaxTurns / LookEvery]Position
	slots     [1 << slotBits]slot // by the top of a hash
}

type slot struct {
	hash  uint16 // other bits of it, which spare nearly every look an unpredictable branch
	index uint16 // into positions
}

// A Schedule says in which turns to look for a repeat. The gap between looks begins
// at LookEvery, and grows by as much every 32 turns, up to the widest.
type Schedule struct{ first, widestGap int }

var (
	// DenseLooks finds a repeat soonest, and costs a game that ends about a tenth of its time.
	DenseLooks = Schedule{FirstLook, LookEvery}

	// SparseLooks costs it a third of that, and an endless game a few more turns. Most cycles begin
	// early, where the looks are close together, so that a later look soon repeats one of them.
	// A look that is left out can only delay an answer.
	SparseLooks = Schedule{2 * FirstLook, 6 * LookEvery}
)

// Finish plays g on after the given number of turns, and returns its answer.
// It also says how often it looked for a repeat, and whether it found one.
func (h *History) Finish(g *Game, played int, when Schedule) (answer, looks int, repeated bool) {
	for start, look := played, played+when.first; ; look += min((1+(look-start)/32)*LookEvery, when.widestGap) {
		for last := min(look, stacks.MaxTurns); played < last; played++ {
			if g.Turn() {
				return played + 1, looks, false
			}
		}
		if look > stacks.MaxTurns {
			return stacks.Endless, looks, false
		}
		// The slots are never cleared: what an earlier game left can only point to a position of this one.
		hash := g.hash()
		now, earlier := slot{uint16(hash >> 32), uint16(looks)}, &h.slots[hash>>(64-slotBits)]
		if earlier.hash == now.hash && earlier.index < now.index && g.IsAt(&h.positions[earlier.index]) {
			return stacks.Endless, looks + 1, true
		}
		*earlier = now
		g.Save(&h.positions[looks])
		looks++
	}
}

func (g *Game) hash() uint64 {
	word := func(bytes []uint8) uint64 { return binary.LittleEndian.Uint64(bytes) }
	firstEight := word(g.cell[1:]) + 2*word(g.step[1:])
	others := word(g.cell[8:]) + 2*word(g.step[8:])
	return ((firstEight * goldenRatio) ^ others) * goldenRatio
}

// A Position is where the pieces of a Game were.
type Position struct {
	pieces
	piles [16]uint16 // the pile that each piece is in
}

// Save sets p to g's position.
func (g *Game) Save(p *Position) {
	p.pieces = g.pieces
	for number := uint32(1); number <= g.count; number++ {
		p.piles[number&15] = g.piles[g.cell[number&15]]
	}
}

// IsAt reports whether g is in a position that it has saved.
func (g *Game) IsAt(p *Position) bool {
	// Four pieces are tested in one branch, which is then almost never taken.
	if binary.LittleEndian.Uint32(g.cell[1:]) != binary.LittleEndian.Uint32(p.cell[1:]) {
		return false
	}
	for number := uint32(1); number <= g.count; number++ {
		i := number & 15
		if g.cell[i] != p.cell[i] || g.step[i] != p.step[i] || g.piles[g.cell[i]] != p.piles[i] {
			return false
		}
	}
	return true
}
