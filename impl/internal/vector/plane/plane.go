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

// Capacity is the length of each plane of nodes.
const Capacity = 384

// Reach is the most cells on a shark's ray, and so the most children of a node.
const Reach = shark.Side - 1

// The planes that expanding a vector of nodes fills. Prey and Ray are one for each distance.
const (
	Prey = 0            // a heading in the high nibble and a rank in the low, or 0 for no fish
	Ray  = Prey + Reach // the cell
	Best = Ray + Reach  // the node's score after its best bite
	Open = Best + 1     // a bit for each distance and lane: the bite needs a node

	OfBites = Open + 1
)

// The planes of a group of games. The first three are one for each piece.
const (
	Cell       = 0                        // row*stacks.MaxSize + column, from 0
	Depth      = Cell + stacks.MaxPieces  // OnTop plus the number of pieces above this one
	Direction  = Depth + stacks.MaxPieces // a stacks.Direction
	OfPosition = Direction + stacks.MaxPieces

	Marks    = OfPosition           // two earlier positions
	Around   = Marks + 2*OfPosition // the sides of the cell of the next piece to move
	Rounds   = Around + 1           // how many the game has played
	Turns    = Rounds + 1           // how many turns of the latest round did not end it
	Over     = Turns + 1            // a bit for each lane: it has ended, or used up its turns
	Old      = Over + 1             // a bit for each lane: it has played OldRounds or more
	Repeated = Old + 1              // a bit for each lane: it is at a mark

	// Arrivals has two planes for each piece, with the cell and the direction of
	// each lane side by side. Seating a game there takes half the stores.
	Arrivals = Repeated + 1

	OfGames = Arrivals + 2*stacks.MaxPieces
)

const (
	// OnTop is the depth of a piece with nothing above it. A piece that has had
	// three above it, which ends the game, has the depth 0 from then on.
	OnTop = 13

	// Parked is a cell off every board, with no open side. A game's unused pieces wait there.
	Parked = 0xff

	// RoundTurns is the number of turns that are played between looks at the games.
	// A cycle's length is nearly always a multiple of it.
	RoundTurns = 4

	// OldRounds is how many rounds some game of a group must have played for repeats to be worth looking for.
	OldRounds = 6
)

// Side returns the two bits of a direction in a cell's byte of sides. The low one is
// set if that neighbour can be entered, and the high one if it is also red.
func Side(d stacks.Direction) uint8 { return 0x11 << (d - stacks.Right) }

// FirstColumn is where the first piece's column is, in the last Tail bytes of a stacks.Game.
const (
	Tail        = 32
	FirstColumn = Tail - 3*stacks.MaxPieces + 1
)
