package packed

import (
	"encoding/binary"

	"github.com/boardbench/boardbench/puzzle/stacks"
)

const (
	// FirstCheckTurn is the turn of the first check for a repeated position. Many games end
	// earlier, and so pay for no check.
	FirstCheckTurn = 8

	// CheckInterval is the number of turns between checks. A cycle's length is nearly
	// always a multiple of it, so more frequent checks would seldom find one sooner.
	CheckInterval = 4

	// slotBits gives eight slots per position. A collision overwrites the slot, which can only delay an answer.
	slotBits = 11
)

// A History is a hash table of the positions that one game has been in. Its zero value is ready for use.
//
// The rules are deterministic, so a game that returns to an earlier position repeats
// the same turns for ever. None of those turns ended it, so it is endless.
// TestEndlessGamesAreCutShort shows that this happens in practice.
type History struct {
	positions [stacks.MaxTurns / CheckInterval]Position
	slots     [1 << slotBits]slot // indexed by the top bits of a position's hash
}

type slot struct {
	hash  uint16 // more bits of the hash, so that few checks reach the unpredictable comparison
	index uint16 // into positions
}

// A Schedule says in which turns to check for a repeated position.
type Schedule struct {
	firstGap int
	growth   int // 1 if the gaps grow, and 0 if each is CheckInterval
}

// gap returns the number of turns to g's next check, after that many. If gaps grow, they do by CheckInterval every
// eight checks, and twice as fast for each piece beyond seven: games with more pieces are less often endless.
func (s Schedule) gap(g *Game, checks int) int {
	return (1 + s.growth*(checks-1)<<(max(g.count, 7)-7)/8) * CheckInterval
}

var (
	// DenseChecks finds a repeat soonest. It adds about a tenth to the time of a game that ends.
	DenseChecks = Schedule{firstGap: FirstCheckTurn}

	// SparseChecks plays an endless game somewhat longer, for far fewer checks. A check matches any earlier one
	// that is a whole number of cycles away, and unequal gaps give a few checks many distances.
	// Skipping a check can only delay an answer.
	SparseChecks = Schedule{firstGap: 2 * FirstCheckTurn, growth: 1}
)

// Finish plays the rest of g, which has already played that many turns, and returns its answer.
// It also returns the number of checks for a repeated position, and whether one succeeded.
func (h *History) Finish(g *Game, played int, schedule Schedule) (answer, checks int, repeated bool) {
	for checkTurn := played + schedule.firstGap; ; checkTurn += schedule.gap(g, checks) {
		last := min(checkTurn, stacks.MaxTurns)
		if left := g.play(last - played); left > 0 {
			return last - left + 1, checks, false
		}
		played = last
		if checkTurn > stacks.MaxTurns {
			return stacks.Endless, checks, false
		}
		// The slots are never cleared. A stale index below now.index points to a position
		// of this game, and IsAt compares that in full.
		hash := g.hash()
		now := slot{hash: uint16(hash >> 32), index: uint16(checks)}
		earlier := &h.slots[hash>>(64-slotBits)]
		if earlier.hash == now.hash && earlier.index < now.index && g.IsAt(&h.positions[earlier.index]) {
			return stacks.Endless, checks + 1, true
		}
		*earlier = now
		g.Save(&h.positions[checks])
		checks++
	}
}

// play plays at most that many turns, and returns how many are left, with the one that ended the game.
// Inlined, it would load Finish's variables again after each turn.
//
//go:noinline
func (g *Game) play(turns int) (left int) {
	for turns > 0 && !g.Turn() {
		turns--
	}
	return turns
}

func (g *Game) hash() uint64 {
	word := func(bytes []uint8) uint64 { return binary.LittleEndian.Uint64(bytes) }
	firstEight := word(g.cell[1:]) + 2*word(g.step[1:])
	others := word(g.cell[8:]) + 2*word(g.step[8:])
	return ((firstEight * goldenRatio) ^ others) * goldenRatio
}

// A Position is a snapshot of a Game's pieces.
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

// IsAt reports whether g is in position p, which must have been saved from the same game.
func (g *Game) IsAt(p *Position) bool {
	// Comparing four pieces at once makes the branch predictable: they almost always differ.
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
