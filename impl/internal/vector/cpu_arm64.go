//go:build !purego

package vector

// Width is the number of lanes.
const Width = 16

// These are as in cpu_amd64.go, but were never measured. They follow from llvm-mca's
// estimates for Apple and Neoverse cores, in results/neon.txt.
const (
	// A level of the frontier takes five to eight times the kernel of a lone node, which has
	// more Go around it. A few boards have about as many levels as one board has nodes.
	LoneSearches = 3
	loneWidth    = 8

	// A vector move takes two to six scalar ones, and only those also mispredict branches.
	ScalarGames = 3
)

// A second group adds a fifth to a move on Apple's cores, and at worst doubles it on Neoverse.
func groupsAtOnce() int { return 2 }

// Go requires NEON of every arm64 CPU.
func unavailable() error { return nil }
