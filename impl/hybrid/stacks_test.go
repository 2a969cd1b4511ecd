package hybrid

import (
	"fmt"
	"testing"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/impltest"
	"github.com/boardbench/boardbench/impl/internal/vector"
)

// A CPU chooses one number of lanes, so the other would go untested on it.
func TestConformanceWithTheOtherNumberOfLanes(t *testing.T) {
	if err := vector.Unavailable(); err != nil {
		t.Skip(err)
	}
	usual := vector.NumGameLanes
	t.Cleanup(func() { vector.NumGameLanes = usual })
	vector.NumGameLanes = vector.Width
	if usual == vector.Width {
		vector.NumGameLanes = 2 * vector.Width
	}
	t.Run(fmt.Sprint("lanes=", vector.NumGameLanes), func(t *testing.T) {
		impltest.Run(t, impl.Implementation{Name: "hybrid", Idea: "its turn loop", NewStacks: func() impl.StacksSolver { return New() }})
	})
}
