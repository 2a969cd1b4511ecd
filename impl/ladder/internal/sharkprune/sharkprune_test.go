package sharkprune

import "testing"

func TestFishStayWhenTheSharkFacesTheWall(t *testing.T) {
	const up, down = 0, 4
	for direction, wantMoved := range map[uint8]bool{up: false, down: true} {
		var f frame
		start := point{2, 2}
		f.grid[0][0] = 1
		f.fish[1] = fish{direction: direction, alive: true}
		f.grid[start.row][start.col] = 2
		f.fish[2] = fish{at: start, alive: true}
		f.bite()
		if moved := f.fish[2].at != start; moved != wantMoved {
			t.Errorf("the shark faces %v: moved is %t, want %t", f.step, moved, wantMoved)
		}
	}
}
