package vector

import (
	"math/bits"
	"slices"

	"github.com/boardbench/boardbench/impl/internal/packed"
	"github.com/boardbench/boardbench/impl/internal/vector/plane"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// NumGameLanes is how many games are played at once: one group or two, depending on the CPU.
// Only tests change it, while no solver runs.
var NumGameLanes = groupsAtOnce() * Width

// OrderPadding is the spare capacity that Load's order must have, because prefetching reads past its end.
const OrderPadding = plane.PrefetchDistance

// A group is Width games, one per lane. The kernels rely on the order of its fields.
type group struct {
	planes [plane.NumGamePlanes]lanes
	tables [Width][plane.TableBytes]uint8 // each game's board and starting pieces
	index  [Width]int                     // of each game's answer
}

// A laneSet has a bit for each lane of the first group, and then of the second.
type laneSet uint64

func lanesOf(group int) laneSet { return (1<<Width - 1) << (group * Width) }

func (s laneSet) count() int { return bits.OnesCount64(uint64(s)) }

// first returns the group and the lane of the lowest bit of s, which must not be empty.
func (s laneSet) first() (group, lane uint) {
	bit := lowestBit(uint64(s))
	return bit / Width % 2, bit % Width
}

// GameLanes plays up to NumGameLanes games at once, in rounds of plane.RoundTurns turns.
// Games can be loaded and unloaded between rounds. Its zero value is empty.
type GameLanes struct {
	groups [2]group

	busy   laneSet  // the lanes that hold a game
	loaded laneSet  // the lanes whose pieces are not yet in the planes
	pieces int      // how many pieces moved in the latest round
	rounds uint     // how many DropRepeatsByFingerprint has seen
	_      [32]byte // pads to the end of the cache line
}

// Playing returns the number of games in the lanes.
func (l *GameLanes) Playing() int { return l.busy.count() }

// Full reports whether every lane has a game.
func (l *GameLanes) Full() bool { return l.Playing() == NumGameLanes }

// Load starts the games src[start+order[0]], src[start+order[1]] and so on, while there are free
// lanes, and returns how many it started. The answer to src[i] belongs in dst[i].
func (l *GameLanes) Load(src []stacks.Game, start int, order []uint16) (count int) {
	for i := range uint(NumGameLanes) / Width {
		free := lanesOf(int(i)) &^ l.busy
		part := order[count:min(count+free.count(), len(order))]
		if len(part) > 0 {
			taken := l.groups[i].load(free, src, start, part)
			l.busy |= taken
			l.loaded |= taken
			count += len(part)
		}
	}
	return count
}

// load puts all games of order into the first free lanes, and returns those lanes.
func (g *group) load(free laneSet, src []stacks.Game, start int, order []uint16) laneSet {
	var chosen lanes
	left := free
	games := src[start:]
	for i, offset := range order[:min(len(order), Width)] {
		_ = &games[offset] // the assembly checks no bounds
		_, lane := left.first()
		left &= left - 1
		chosen[i] = uint8(lane)
		g.planes[plane.Rounds][lane] = 0
		g.index[lane] = start + int(offset)
	}
	count := uint8(len(order))
	padded := order[:len(order)+OrderPadding]
	loadGames(&games[0], &padded[0], &chosen[0], &count, g, masks)
	return free &^ left
}

// LoadInOrder is Load for the games from src[start] on.
func (l *GameLanes) LoadInOrder(src []stacks.Game, start int) int {
	return l.Load(src, start, inOrder[:min(NumGameLanes, len(src)-start)])
}

var inOrder = func() (order [2*Width + OrderPadding]uint16) {
	for i := range order {
		order[i] = uint16(i)
	}
	return order
}()

// startLoaded brings the planes up to date with the games that have been loaded.
func (l *GameLanes) startLoaded() {
	for i := range l.groups {
		if l.loaded&lanesOf(i) != 0 {
			startGames(&l.groups[i])
		}
	}
	l.loaded = 0
}

// PlayRound plays a round. It stores the answers of the games that are then over, and frees their lanes.
func (l *GameLanes) PlayRound(dst []int) {
	l.startLoaded()
	l.pieces = l.maxPieces()
	if l.Playing() > Width {
		playBothGroups[l.pieces](&l.groups[0], &l.groups[1])
	} else {
		l.mergeGroups()
		playGroup[l.pieces](&l.groups[0])
	}

	ended := l.busyIn(plane.Ended)
	for i := range l.groups {
		g := &l.groups[i]
		for left := ended & lanesOf(i); left != 0; left &= left - 1 {
			_, lane := left.first()
			earlierRounds := int(g.planes[plane.Rounds][lane]) - 1
			survived := int(g.planes[plane.Turns][lane])
			dst[g.index[lane]] = earlierRounds*plane.RoundTurns + survived + 1
		}
	}
	l.busy &^= ended
	l.dropEndless(dst, l.busyIn(plane.OutOfTurns))
}

func (l *GameLanes) dropEndless(dst []int, endless laneSet) {
	l.busy &^= endless
	for ; endless != 0; endless &= endless - 1 {
		group, lane := endless.first()
		dst[l.groups[group].index[lane]] = stacks.Endless
	}
}

// busyIn returns the busy lanes whose bit is set in a plane.
func (l *GameLanes) busyIn(bitPlane int) laneSet {
	return l.busy & laneSet(bitsOf(&l.groups[0].planes[bitPlane])|bitsOf(&l.groups[1].planes[bitPlane])<<Width)
}

// mergeGroups moves the second group's games to the first, which must have room for them.
func (l *GameLanes) mergeGroups() {
	moving := l.busy & lanesOf(1)
	if moving == 0 {
		return
	}
	l.busy &^= moving
	from, to := &l.groups[1], &l.groups[0]
	for ; moving != 0; moving &= moving - 1 {
		_, fromLane := moving.first()
		_, toLane := (^l.busy).first()
		l.busy |= 1 << toLane
		for i := range plane.Rounds + 1 {
			to.planes[i][toLane] = from.planes[i][fromLane]
		}
		to.tables[toLane] = from.tables[fromLane]
		to.index[toLane] = from.index[fromLane]
	}
	startGames(to) // recomputes plane.PieceAbsent
}

// withAtLeast returns the busy lanes whose games have at least that many pieces,
// which must be more than stacks.MinPieces.
func (l *GameLanes) withAtLeast(pieces int) laneSet {
	return l.busy &^ l.busyIn(plane.PieceAbsent+pieces-stacks.MinPieces-1)
}

// maxPieces returns the largest piece count among the games. Every lane pays for that many moves a turn.
func (l *GameLanes) maxPieces() int {
	pieces := stacks.MaxPieces
	for pieces > stacks.MinPieces && l.withAtLeast(pieces) == 0 {
		pieces--
	}
	return pieces
}

// BeatsScalarCode reports whether the average vector move does useful work in more lanes than
// scalar code would move in that time. A lane is wasted if it is empty, or if its game lacks the piece that moves.
func (l *GameLanes) BeatsScalarCode() bool {
	l.startLoaded()
	n := ScalarMovesPerVector
	if l.busyIn(plane.CheckDue) != 0 {
		n++ // for long games, scalar code finds repeats sooner, and its branches get predictable
	}
	movesPerTurn := l.maxPieces()
	usefulMoves := l.Playing() * stacks.MinPieces
	for pieces := movesPerTurn; pieces > stacks.MinPieces && usefulMoves <= n*movesPerTurn; pieces-- {
		usefulMoves += l.withAtLeast(pieces).count()
	}
	return usefulMoves > n*movesPerTurn
}

// Unload moves one game from the lanes, which must not be empty, to scalar
// code. It returns the game's index in src and the turns that it has played.
func (l *GameLanes) Unload(to *packed.Game, src []stacks.Game) (index, played int) {
	group, lane := l.busy.first()
	l.busy &= l.busy - 1
	g := &l.groups[group]
	index = g.index[lane]
	played = int(g.planes[plane.Rounds][lane]) * plane.RoundTurns
	if played == 0 {
		to.Load(&src[index])
		return index, 0
	}
	var pieces [stacks.MaxPieces]stacks.Piece
	var above [stacks.MaxPieces]uint8
	for i := range pieces {
		cell := g.planes[plane.Cell+i][lane]
		pieces[i] = stacks.Piece{
			Cell:      stacks.Cell{Row: cell/stacks.MaxSize + 1, Col: cell%stacks.MaxSize + 1},
			Direction: stacks.Direction(g.planes[plane.Direction+i][lane]),
		}
		depthCode := g.planes[plane.Depth+i][lane] & 0x0f
		above[i] = uint8(slices.Index(plane.DepthCodes[:], depthCode))
	}
	to.Resume(&src[index], &pieces, &above)
	return index, played
}
