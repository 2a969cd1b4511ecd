// Package plane defines the memory layout of the vector kernels' data. Package vector
// and the generator of its assembly share it.
//
// A plane is one field of many states, a byte per lane, so that one load fills a register with it.
package plane

import (
	"github.com/boardbench/boardbench/puzzle/shark"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// The planes of a search node. A node is a board on which the shark has just eaten and does not face the wall.
//
// With n fish alive, the first n planes hold their packed.CellHeading in move order.
// A fish's rank is its position in that order, counted from 1. The remaining planes
// below Shark hold the eaten fish, latest first, each as the rank that it had when eaten.
const (
	Shark     = shark.Cells + iota // a packed.CellHeading
	Score                          // excludes the latest bite until the node is expanded
	BoardLow                       // the low byte of the index of the node's board
	BoardHigh                      // the high byte
	NumNodePlanes
)

// MaxBoards is how many boards are searched at a time. It is a power of two.
const MaxBoards = 1 << 11

// Capacity is the length of each plane of nodes. It holds the widest level of MaxBoards typical boards.
// It is an odd number of cache lines, so that a node's planes map to different cache sets.
const Capacity = 71 * 64

// MaxRay is the most cells on a shark's ray, and so the most children of a node.
const MaxRay = shark.Side - 1

// The planes that describe the possible bites of a vector of nodes. The expand kernels fill them.
// Prey and Ray have a plane for each distance from the shark.
const (
	Prey      = 0                 // a heading in the high nibble and a rank in the low, or 0 for no fish
	Ray       = Prey + MaxRay     // the cell
	NeedsNode = Ray + MaxRay      // a bit for each distance and lane, set if the bite needs a child node
	BiteList  = NeedsNode + 1     // MaxRay planes, with the positions of those bits
	BiteCount = BiteList + MaxRay // the length of the list, in the first byte

	NumBitePlanes = BiteCount + 1
)

// The planes in which findRoots works. The indexes that it finds follow them in memory.
const (
	FirstLow   = iota // the index of the vector's first board, as in BoardLow
	FirstHigh         // and BoardHigh
	HasRay            // a bit for each lane
	RootLanes         // the positions of those bits
	RootLength        // the length of that list, and in the end that of the indexes, in bytes

	NumRootPlanes = RootLength + 2 // one is padding, to fill whole cache lines
)

// The planes of the scores that have yet to be recorded. The best score of each board follows them in memory.
const (
	BestScore  = 0             // a node's score after its best bite, or 0 in an unused lane
	BoardIndex = BestScore + 1 // two planes, with each node's BoardLow and BoardHigh adjacent

	NumScorePlanes = BoardIndex + 3 // one is padding, to fill whole cache lines
)

// The planes of a group of games. Cell, Depth and Direction have a plane for each piece.
const (
	Cell      = 0                        // row*stacks.MaxSize + column, from 0
	Depth     = Cell + stacks.MaxPieces  // one of DepthCodes in the low nibble
	Direction = Depth + stacks.MaxPieces // a stacks.Direction

	NumPositionPlanes = Direction + stacks.MaxPieces

	// A checkpoint is a position saved for cycle detection, and its fingerprint. It needs no
	// Direction planes, because it keeps each direction in the high nibble of the depth.
	SavedFingerprint    = Direction
	NumCheckpointPlanes = SavedFingerprint + NumFingerprintPlanes

	Checkpoints = NumPositionPlanes                   // two checkpoints, the later first
	NextSave    = Checkpoints + 2*NumCheckpointPlanes // the Rounds from which a new one is due
	Neighbors   = NextSave + 1                        // the NeighborBits of the next piece to move
	Rounds      = Neighbors + 1                       // how many rounds the game has played
	Turns       = Rounds + 1                          // how many turns of the latest round did not end it
	Scratch     = Turns + 1                           // two planes

	// These have a bit for each lane.
	Ended       = Scratch + 2
	OutOfTurns  = Ended + 1
	CheckDue    = OutOfTurns + 1 // the game has played at least MinCheckRounds
	MayRepeat   = CheckDue + 1   // its fingerprint equals a checkpoint's
	Repeated    = MayRepeat + 1  // its position equals a checkpoint
	PieceAbsent = Repeated + 1   // a plane for each piece beyond stacks.MinPieces: the game lacks it

	// NumGamePlanes is rounded up to an even number, so that the tables after the planes begin on a cache line.
	NumGamePlanes = (PieceAbsent + stacks.MaxPieces - stacks.MinPieces + 1) &^ 1
)

// NumFingerprintPlanes is the length of a fingerprint, which is a cheap hash of a position.
const NumFingerprintPlanes = 2

// DepthCodes encodes a piece's depth, indexed by the number of pieces above it. The codes are in
// ascending order. Three pieces above it end the game, and its depth is 0 from then on.
var DepthCodes = [stacks.EndHeight - 1]uint8{0b0111, 0b1011, 0b1101}

const (
	// UnusedCell is the cell of the pieces that a game lacks. It is off every board, and has no open neighbour.
	UnusedCell = 0xff

	// RoundTurns is the number of turns in a round, which is what one kernel call plays.
	// A cycle's length is nearly always a multiple of it.
	RoundTurns = 4

	// MinCheckRounds is how many rounds some game of a group must have played before cycle detection pays.
	MinCheckRounds = 6
)

const (
	// PrefetchDistance is how many games ahead loadGames prefetches. The CPU cannot predict their order.
	PrefetchDistance = 4

	// NumMasks is the length of the mask tables. A game's size or piece count indexes them
	// modulo NumMasks, so that any byte is safe.
	NumMasks = 16

	// TableBytes is the length of each lane's table, which any byte can index.
	TableBytes = 256

	// PaddedCells is the length of the first part of a table: the NeighborBits of each cell, padded to whole vectors.
	PaddedCells = 160

	// StartCells is the offset in a table of the pieces' starting cells. Their directions follow 16 bytes later.
	StartCells = PaddedCells
)

// NeighborBits returns the two bits for direction d in the byte that describes a cell's neighbours.
// The low bit is set if that neighbour can be entered, and the high bit if it is also red.
func NeighborBits(d stacks.Direction) uint8 {
	return [...]uint8{stacks.Up: 0x11, stacks.Left: 0x22, stacks.Right: 0x44, stacks.Down: 0x88}[d]
}
