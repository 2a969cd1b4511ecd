package vector

import (
	"encoding/binary"
	"math/bits"

	"github.com/boardbench/boardbench/impl/internal/packed"
	"github.com/boardbench/boardbench/impl/internal/vector/plane"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// Seats is how many games a Table plays at once: one group or two, as suits the CPU.
var Seats = groupsAtOnce() * Width

const mostSeats = 2 * Width

// A group is a game in each lane.
type group struct {
	planes [plane.OfGames]lanes
	sides  [Width][256]uint8 // by lane and cell, as plane.Side says
}

// A Table plays up to Seats games at once, in rounds of a few turns. Games come and
// go between rounds, while the others carry on. Its zero value is empty.
type Table struct {
	groups [2]group

	busy    uint64         // a bit for each seat
	arrived uint64         // the seats whose games have yet to be admitted
	index   [mostSeats]int // of each game's answer

	// extra has a bit for each piece that a game has beyond the fewest, and none for a free seat.
	extra [mostSeats]uint8

	pieces int // that moved in the latest round
}

// Playing returns the number of games at the table.
func (t *Table) Playing() int { return bits.OnesCount64(t.busy) }

// Full reports whether every seat has a game.
func (t *Table) Full() bool { return t.Playing() == Seats }

// fetchAhead is how many seats early a game is fetched, as the CPU cannot foresee their order.
const fetchAhead = 4

// Seat starts the games src[start+order[0]], src[start+order[1]] and so on, while there are free
// seats, and returns how many it started. The answer to src[i] belongs in dst[i].
func (t *Table) Seat(src []stacks.Game, start int, order []uint16) int {
	seated, before := min(len(order), Seats-t.Playing()), t.busy
	for i, offset := range order[:seated] {
		g, upcoming := &src[start+int(offset)], &src[start+int(order[min(i+fetchAhead, len(order)-1)])]
		count := min(g.Count, stacks.MaxPieces)
		games, lane := t.laneOf(t.occupy(start+int(offset), extraByCount[count]))
		games.planes[plane.Rounds][lane] = 0
		seat(g, upcoming, &onBoardBySize[min(g.Size, stacks.MaxSize)], &unusedByCount[count], &games.planes[plane.Arrivals+2*lane/Width][2*lane%Width], &games.sides[lane])
	}
	t.arrived |= t.busy &^ before
	return seated
}

// SeatInOrder is Seat for the games from src[start] on.
func (t *Table) SeatInOrder(src []stacks.Game, start int) int {
	return t.Seat(src, start, inOrder[:min(Seats, len(src)-start)])
}

var inOrder = func() (order [mostSeats]uint16) {
	for i := range order {
		order[i] = uint16(i)
	}
	return order
}()

var extraByCount = [stacks.MaxPieces + 1]uint8{stacks.MinPieces + 1: 0b1, 0b11, 0b111, 0b1111, 0b11111, 0b111111}

// occupy takes the first free seat.
func (t *Table) occupy(index int, extra uint8) uint {
	place := firstOf(^t.busy)
	t.busy |= 1 << place
	t.index[place], t.extra[place] = index, extra
	return place
}

func (t *Table) vacate(place uint) {
	t.busy &^= 1 << place
	t.extra[place] = 0
}

func seatsOf(group int) uint64 { return (1<<Width - 1) << (group * Width) }

func firstOf(seats uint64) uint { return uint(bits.TrailingZeros64(seats)) % mostSeats }

func (t *Table) laneOf(place uint) (games *group, lane uint) {
	return &t.groups[place/Width%2], place % Width
}

// PlayRound plays a round. It stores the answers of the games that are then over, and frees their seats.
func (t *Table) PlayRound(dst []int) {
	for i := range t.groups {
		if t.arrived&seatsOf(i) != 0 {
			admit(&t.groups[i])
		}
	}
	t.arrived, t.pieces = 0, t.mostPieces()
	if t.Playing() > Width {
		playBothGroups[t.pieces](&t.groups[0], &t.groups[1])
	} else {
		t.closeUp()
		playGroup[t.pieces](&t.groups[0])
	}
	for over := t.busyIn(plane.Over); over != 0; over &= over - 1 {
		place := firstOf(over)
		games, lane := t.laneOf(place)
		survived := int(games.planes[plane.Turns][lane])
		answer := (int(games.planes[plane.Rounds][lane])-1)*plane.RoundTurns + survived + 1
		if survived == plane.RoundTurns {
			answer = stacks.Endless
		}
		dst[t.index[place]] = answer
		t.vacate(place)
	}
}

// DropRepeats answers the games that are where they were after an earlier round. Such a game
// is endless, for the reason given at packed.History. Call it once after a round, or not at all.
func (t *Table) DropRepeats(dst []int) {
	old, looked := t.busyIn(plane.Old), uint64(0)
	for i := range t.groups {
		if old&seatsOf(i) != 0 {
			findRepeats[t.pieces](&t.groups[i])
			looked |= seatsOf(i)
		}
	}
	for repeated := looked & t.busyIn(plane.Repeated); repeated != 0; repeated &= repeated - 1 {
		dst[t.index[firstOf(repeated)]] = stacks.Endless
		t.vacate(firstOf(repeated))
	}
}

// busyIn returns the busy seats that have their bit in a plane.
func (t *Table) busyIn(bitPlane int) uint64 {
	return t.busy & (bitsOf(&t.groups[0].planes[bitPlane]) | (bitsOf(&t.groups[1].planes[bitPlane]) << Width))
}

// closeUp moves the second group's games to the first, which must have room for them.
func (t *Table) closeUp() {
	for t.busy>>Width != 0 {
		place := Width + firstOf(t.busy>>Width)
		from, fromLane := t.laneOf(place)
		to, toLane := t.laneOf(t.occupy(t.index[place], t.extra[place]))
		for i := range plane.Rounds + 1 {
			to.planes[i][toLane] = from.planes[i][fromLane]
		}
		to.sides[toLane] = from.sides[fromLane]
		t.vacate(place)
	}
}

// mostPieces returns the number of pieces that must move for all games to be served.
func (t *Table) mostPieces() int {
	var either uint64
	for first := 0; first < mostSeats; first += 8 {
		either |= binary.LittleEndian.Uint64(t.extra[first:])
	}
	either |= either >> 32
	either |= either >> 16
	either |= either >> 8
	return stacks.MinPieces + bits.Len8(uint8(either))
}

// ServesMoreThan reports whether, on average, a vector move is of use to more than that many games.
func (t *Table) ServesMoreThan(games int) bool {
	pieces := t.Playing() * stacks.MinPieces
	for first := 0; first < mostSeats; first += 8 {
		pieces += bits.OnesCount64(binary.LittleEndian.Uint64(t.extra[first:]))
	}
	return pieces > games*t.mostPieces()
}

// Evict moves one game from the table, which must not be empty, to scalar
// code. It returns the game's index in src and the turns that it has played.
func (t *Table) Evict(to *packed.Game, src []stacks.Game) (index, played int) {
	place := firstOf(t.busy)
	t.vacate(place)
	games, lane := t.laneOf(place)
	index, played = t.index[place], int(games.planes[plane.Rounds][lane])*plane.RoundTurns
	if played == 0 {
		to.Load(&src[index])
		return index, 0
	}
	var pieces [stacks.MaxPieces]stacks.Piece
	var above [stacks.MaxPieces]uint8
	for i := range pieces {
		cell := games.planes[plane.Cell+i][lane]
		pieces[i] = stacks.Piece{
			Cell:      stacks.Cell{Row: cell/stacks.MaxSize + 1, Col: cell%stacks.MaxSize + 1},
			Direction: stacks.Direction(games.planes[plane.Direction+i][lane]),
		}
		above[i] = games.planes[plane.Depth+i][lane] - plane.OnTop
	}
	to.Resume(&src[index], &pieces, &above)
	return index, played
}
