// Package hybrid uses whatever is fastest for this CPU and this much work.
//
// It runs the kernels of avx2 while there is enough to fill their lanes, and
// those of bitpack for small batches, for the last cases of a large one, and
// where there is no AVX2. Games are grouped by their number of pieces and
// dropped as soon as they repeat a position.
//
// It costs the most code, and its speed says nothing about any one idea.
package hybrid

import (
	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/internal/packed"
	"github.com/boardbench/boardbench/impl/internal/vector"
)

// Implementation describes this package's solver.
func Implementation() impl.Implementation {
	return impl.Both("hybrid", "vector or scalar by batch, with sound shortcuts", New)
}

// New returns a solver.
func New() impl.Solver { return &solver{vectors: vector.Unavailable() == nil} }

type solver struct {
	table    vector.Table // first, so that its vectors are aligned
	frontier vector.Frontier
	game     packed.Game
	queue    [2 * wide]packed.Node
	next     [groupWindow]uint16
	vectors  bool
}
