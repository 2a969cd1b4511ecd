package hybrid

import (
	"fmt"
	"testing"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/impltest"
	"github.com/boardbench/boardbench/impl/internal/vector"
)

// The number of lanes depends on the CPU, so the other number would go untested on this one.
func TestConformanceWithTheOtherNumberOfLanes(t *testing.T) {
	needVectors(t)
	usual := vector.NumGameLanes
	t.Cleanup(func() { vector.NumGameLanes = usual })
	vector.NumGameLanes = vector.Width
	if usual == vector.Width {
		vector.NumGameLanes = 2 * vector.Width
	}
	t.Run(fmt.Sprint("lanes=", vector.NumGameLanes), func(t *testing.T) {
		newStacks := func() impl.StacksSolver { return New() }
		impltest.Run(t, impl.Implementation{Name: "hybrid", Idea: "its turn loop", NewStacks: newStacks})
	})
}
