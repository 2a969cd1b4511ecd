// Package plane says where the vector kernels keep their data. Package vector
// and the generator of its assembly both take that from here.
//
// A plane holds the same byte of many states, so that one load fills a register with it.
package plane

import (
	"github.com/boardbench/boardbench/puzzle/shark"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// The planes of a search node, which is a shark that has just eaten and does not face the wall.
//
// With n fish alive, the first n planes are their packed.Pose, in the order in
// which they move. A fish's rank is its place in that order, counted from 1.
// The other planes below Hunter hold the ranks of the eaten fish, the latest
// first, each as it was when that fish was eaten.
const (
	Hunter   = shark.Cells + iota // a packed.Pose
	Score                         // without the latest bite, until the node is expanded
	BoardLow                      // with the next, the index of the answer that the node may raise
	BoardHigh
	OfNode
)

// MaxBoards is how many boards are searched at a time. It is a power of two.
const MaxBoards = 1 << 11

// Capacity is the length of each plane of nodes. It holds the widest level of MaxBoards usual boards
// in one piece. As an odd number of cache lines, it spreads a node's planes over the cache's sets.
const Capacity = 73 * 64

// Reach is the most cells on a shark's ray, and so the most children of a node.
const Reach = shark.Side - 1

// The planes that expanding a vector of nodes fills. Prey and Ray are one for each distance.
const (
	Prey   = 0            // a heading in the high nibble and a rank in the low, or 0 for no fish
	Ray    = Prey + Reach // the cell
	Open   = Ray + Reach  // a bit for each distance and lane: the bite needs a node
	List   = Open + 1     // Reach planes, with the positions of those bits
	Listed = List + Reach // in its first byte, how many there are

	OfBites = Listed + 1
)

// The planes of the scores that wait to be recorded. Each board's best score follows them.
const (
	Best  = 0        // a node's score after its best bite, or 0 in an unused lane
	Board = Best + 1 // two planes, with the node's BoardLow and BoardHigh side by side

	NumScorePlanes = Board + 3 // one is spare, so that they fill whole cache lines
)

// The planes of a group of games. The first three are one for each piece.
const (
	Cell       = 0                        // row*stacks.MaxSize + column, from 0
	Depth      = Cell + stacks.MaxPieces  // one of DepthCodes in the low nibble
	Direction  = Depth + stacks.MaxPieces // a stacks.Direction
	OfPosition = Direction + stacks.MaxPieces

	// A mark is an earlier position, with each direction in the high nibble of the depth.
	OfMark = Direction

	Marks   = OfPosition       // two of them
	Around  = Marks + 2*OfMark // the sides of the cell of the next piece to move
	Rounds  = Around + 1       // how many the game has played
	Turns   = Rounds + 1       // how many turns of the latest round did not end it
	Scratch = Turns + 1        // two planes

	// These have a bit for each lane.
	Ended      = Scratch + 2
	OutOfTurns = Ended + 1
	Old        = OutOfTurns + 1 // it has played OldRounds or more
	Repeated   = Old + 1        // it is at a mark
	Lacks      = Repeated + 1   // one for each piece beyond the fewest: the game does not have it

	// OfGames is rounded up to an even number, so that the tables after the planes begin on a cache line.
	OfGames = (Lacks + stacks.MaxPieces - stacks.MinPieces + 1) &^ 1
)

// DepthCodes has a piece's depth by the number of pieces above it, in rising order. A piece that has had
// three above it, which ends the game, has the depth 0 from then on.
var DepthCodes = [stacks.EndHeight - 1]uint8{0b0111, 0b1011, 0b1101}

const (
	// Parked is a cell off every board, with no open side. A game's unused pieces wait there.
	Parked = 0xff

	// RoundTurns is the number of turns that are played between looks at the games.
	// A cycle's length is nearly always a multiple of it.
	RoundTurns = 4

	// OldRounds is how many rounds some game of a group must have played for repeats to be worth looking for.
	OldRounds = 6
)

const (
	// PrefetchDistance is how many games early one is fetched, as the CPU cannot foresee their order.
	PrefetchDistance = 4

	// NumMasks is the length of the tables by a game's size and by its count. Any byte indexes them, modulo it.
	NumMasks = 16

	// TableBytes is the length of each lane's table, which any byte can index.
	TableBytes = 256

	// PaddedCells is how much of a table has the sides of the board's cells, in whole vectors.
	PaddedCells = 160

	// FirstCells is where a table has the cells in which the pieces start, and 16 bytes on, their directions.
	FirstCells = PaddedCells
)

// Side returns the two bits of a direction in a cell's byte of sides. The low one is
// set if that neighbour can be entered, and the high one if it is also red.
func Side(d stacks.Direction) uint8 {
	return [...]uint8{stacks.Up: 0x11, stacks.Left: 0x22, stacks.Right: 0x44, stacks.Down: 0x88}[d]
}
