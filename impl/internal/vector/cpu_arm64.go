//go:build !purego

package vector

// The contract of this file is in vector.go.

// Width is the number of lanes.
const Width = 16

// These thresholds were not measured. They follow from llvm-mca's estimates
// for Apple and Neoverse cores, in results/neon.txt.
const (
	// One level of a Frontier takes five to eight times as long as the FishLanes kernel, which
	// has more Go overhead. A few boards have about as many levels as one board has nodes.
	FishLanesMaxBoards = 3
	fishLanesMaxNodes  = 8

	// A vector move takes as long as two to six scalar moves, not counting their mispredicted branches.
	ScalarMovesPerVector = 3
)

// A second group makes a move a fifth slower on Apple's cores, and at worst twice as slow on Neoverse.
func groupsAtOnce() int { return 2 }

// Go requires NEON of every arm64 CPU.
func unavailable() error { return nil }
