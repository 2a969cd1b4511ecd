//go:build !purego

package vector

// Width is the number of lanes.
const Width = 16

// These are as in cpu_amd64.go, but were never measured. They follow from llvm-mca's
// estimates for an Apple and a Neoverse core, which scripts/estimate-neon records.
const (
	LoneSearches = 3
	ScalarGames  = 3
)

// Go requires NEON of every arm64 CPU.
func unavailable() error { return nil }
