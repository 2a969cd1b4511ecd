package plane

import (
	"github.com/boardbench/boardbench/impl/internal/packed"
	"github.com/boardbench/boardbench/puzzle/shark"
)

// A Node is a search node with a lane for each fish, in three rows of 16 bytes.
type Node struct {
	// Fish is indexed by a fish's number minus one. A heading is in the high nibble, as in
	// packed.CellHeading. An eaten fish has the heading 0, and occupies an empty cell.
	Fish struct{ Cells, Headings [shark.Cells]uint8 }

	SharkAt packed.CellHeading
	Board   uint8 // its index in the batch
	Score   uint8
	Ray     uint32 // of SharkAt
	_       [8]byte
}
