package vector

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/boardbench/boardbench/impl/internal/packed"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// A position holds, for each piece, these bytes of every lane.
type position = [stacks.MaxPieces][4]lanes

const (
	cellPlane   = iota // row*packed.Stride + column, from 0
	facingPlane        // facings[direction]
	abovePlane         // how many pieces lie on top of this one
	axisPlane          // the bits of facing that a bounce flips
)

// A cell's byte in sides has a bit for each direction: in its low nibble where
// that neighbour can be entered, and in its high nibble where it is red.
// A facing selects one direction's two bits.
var (
	facings = [8]uint8{stacks.Right: 0x11, stacks.Left: 0x22, stacks.Up: 0x44, stacks.Down: 0x88}
	axes    = [8]uint8{stacks.Right: 0x33, stacks.Left: 0x33, stacks.Up: 0xcc, stacks.Down: 0xcc}
)

// parked is a cell off every board, with no open side. A game's unused pieces wait there.
const parked = 0xff

// A Table plays up to Width games at once, one in each lane. Games come and go
// one by one, while the others carry on. Its zero value is empty.
type Table struct {
	position position
	mark     position // for DropRepeats
	looks    lanes    // the calls of DropRepeats that each game has seen
	sides    [Width][256]uint8

	busy     uint32
	game     [Width]int // the index of each lane's answer
	joined   [Width]int // the clock when it was seated
	pieces   lanes
	byPieces [stacks.MaxPieces + 1]uint32 // the lanes whose latest game had that many pieces
	clock    int                          // the turns played
	deadline int                          // no game reaches the turn limit before this
}

// Playing returns the number of games at the table.
func (t *Table) Playing() int { return bits.OnesCount32(t.busy) }

// Full reports whether every lane has a game.
func (t *Table) Full() bool { return t.busy == math.MaxUint32 }

// Clock returns the number of turns that the table has played.
func (t *Table) Clock() int { return t.clock }

// Seat starts g, whose answer belongs in dst[index], in a free lane.
func (t *Table) Seat(index int, g *stacks.Game) {
	lane := bits.TrailingZeros32(^t.busy) % Width
	count := min(g.Count, stacks.MaxPieces)
	t.busy |= 1 << lane
	t.byPieces[t.pieces[lane]] &^= 1 << lane
	t.byPieces[count] |= 1 << lane
	t.game[lane], t.joined[lane], t.pieces[lane], t.looks[lane] = index, t.clock, count, 0

	survey(&t.sides[lane], (*[stacks.MaxSize * stacks.MaxSize]uint8)(unsafe.Pointer(&g.Colors)), int(min(g.Size, stacks.MaxSize)))
	for i := range t.position {
		piece, p := &t.position[i], g.Pieces[i]
		cell := p.Cell.Row*packed.Stride + p.Cell.Col - (packed.Stride + 1)
		if i >= int(count) {
			cell = parked
		}
		piece[cellPlane][lane], piece[abovePlane][lane] = cell, 0
		piece[facingPlane][lane], piece[axisPlane][lane] = facings[p.Direction&7], axes[p.Direction&7]
	}
}

// Prefetch starts loading a game that will be seated later.
func Prefetch(g *stacks.Game) { prefetch(&g.Size) }

// Play plays at most limit turns, and at least one. It stops after a turn in
// which any game ends, stores those games' answers and frees their lanes.
func (t *Table) Play(dst []int, limit int) {
	if t.deadline <= t.clock {
		t.deadline = t.clock + stacks.MaxTurns
	}
	played, ended := play(&t.position, &t.sides, t.mostPieces(), min(limit, t.deadline-t.clock), t.busy)
	t.clock += played
	t.busy &^= ended
	for ; ended != 0; ended &= ended - 1 {
		lane := bits.TrailingZeros32(ended) % Width
		dst[t.game[lane]] = t.clock - t.joined[lane]
	}
	if t.clock == t.deadline {
		t.dropOverdue(dst)
	}
}

func (t *Table) dropOverdue(dst []int) {
	var overdue uint32
	t.deadline = t.clock + stacks.MaxTurns
	for lane, joined := range &t.joined {
		if due := joined + stacks.MaxTurns; due <= t.clock {
			overdue |= 1 << lane
		} else {
			t.deadline = min(t.deadline, due)
		}
	}
	t.dropEndless(dst, overdue)
}

// DropRepeats answers the games that are where they were at an earlier call.
// Such a game is endless, for the reason given at packed.Game.Finish.
func (t *Table) DropRepeats(dst []int) {
	t.dropEndless(dst, watch(&t.position, &t.mark, &t.looks, t.mostPieces()))
}

func (t *Table) dropEndless(dst []int, endless uint32) {
	endless &= t.busy
	t.busy &^= endless
	for ; endless != 0; endless &= endless - 1 {
		dst[t.game[bits.TrailingZeros32(endless)%Width]] = stacks.Endless
	}
}

// mostPieces returns the number of pieces that must move for all games to be served.
func (t *Table) mostPieces() int {
	count := stacks.MaxPieces
	for count > stacks.MinPieces && t.byPieces[count]&t.busy == 0 {
		count--
	}
	return count
}

// Outplays reports whether, on average, a vector move serves more than that many games.
func (t *Table) Outplays(games int) bool {
	if t.Playing()*stacks.MinPieces > games*stacks.MaxPieces {
		return true
	}
	pieces := 0
	for busy := t.busy; busy != 0; busy &= busy - 1 {
		pieces += int(t.pieces[bits.TrailingZeros32(busy)%Width])
	}
	return pieces > games*t.mostPieces()
}

// Evict moves one game from the table, which must not be empty, to scalar
// code. It returns the game's index in src and the turns that it has played.
func (t *Table) Evict(to *packed.Game, src []stacks.Game) (index, played int) {
	lane := bits.TrailingZeros32(t.busy) % Width
	t.busy &^= 1 << lane
	var pieces [stacks.MaxPieces]stacks.Piece
	var above [stacks.MaxPieces]uint8
	for i := range t.pieces[lane] {
		piece := &t.position[i]
		cell := piece[cellPlane][lane]
		pieces[i] = stacks.Piece{
			Cell:      stacks.Cell{Row: cell/packed.Stride + 1, Col: cell%packed.Stride + 1},
			Direction: stacks.Direction(bits.Len8(piece[facingPlane][lane] & 15)),
		}
		above[i] = piece[abovePlane][lane]
	}
	to.Resume(&src[t.game[lane]], &pieces, &above)
	return t.game[lane], t.clock - t.joined[lane]
}
