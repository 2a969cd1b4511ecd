package hybrid

import (
	"fmt"
	"testing"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/impltest"
	"github.com/boardbench/boardbench/impl/internal/vector"
)

// A CPU chooses one number of seats, so the other would go untested on it.
func TestConformanceWithTheOtherNumberOfSeats(t *testing.T) {
	if err := vector.Unavailable(); err != nil {
		t.Skip(err)
	}
	usual := vector.Seats
	t.Cleanup(func() { vector.Seats = usual })
	vector.Seats = vector.Width
	if usual == vector.Width {
		vector.Seats = 2 * vector.Width
	}
	t.Run(fmt.Sprint("seats=", vector.Seats), func(t *testing.T) {
		impltest.Run(t, impl.Implementation{Name: "hybrid", Idea: "its turn loop", NewStacks: func() impl.StacksSolver { return New() }})
	})
}
