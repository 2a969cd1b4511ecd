package vector

import (
	"math/bits"
	"slices"
	"testing"

	"github.com/boardbench/boardbench/impl/internal/vector/plane"
	"github.com/boardbench/boardbench/puzzle/shark"
	"github.com/boardbench/boardbench/workload"
)

// No known board makes every level as wide as it may be, so this follows the arithmetic alone.
func TestEveryLevelHasRoomHoweverWideTheEarlierOnes(t *testing.T) {
	tops := [2]int{mostFish % 2: plane.MaxBoards}
	for fish := mostFish; fish > 1; fish-- {
		top := &tops[(fish-1)%2]
		*top = max(limitOfChildren(fish, *top), *top+mostChildren)
		if *top > plane.Capacity || *top%Width != 0 {
			t.Fatalf("the children of nodes with %d fish end at %d of %d", fish, *top, plane.Capacity)
		}
	}
}

func TestOnlyLargeSearchesOfFewBoardsGoToVectors(t *testing.T) {
	if err := Unavailable(); err != nil {
		t.Skip(err)
	}
	for name, wantMost := range map[string]bool{"live": false, "deep": true} {
		w, _ := workload.SharkNamed(name)
		set, f, lone, takenOver := w.Load(), new(Frontier), new(Lone), 0
		const boards = 200
		for i := range boards {
			f.found = [2]bites{}
			// The board in front is never searched, so that the other's index is not 0.
			src, dst := []shark.Board{facingTheWall(set.Cases[i]), set.Cases[i]}, make([]int, 2)
			f.SearchFew(lone, dst, src)
			if want := []int{int(src[0][0].Number), set.Answers[i]}; !slices.Equal(dst, want) {
				t.Fatalf("got %v, want %v, for\n%s", dst, want, src[1])
			}
			if f.found != [2]bites{} {
				takenOver++
			}
		}
		if (takenOver > boards/2) != wantMost {
			t.Errorf("vectors took over %d of %d searches of %s", takenOver, boards, name)
		}
	}
}

func facingTheWall(b shark.Board) shark.Board {
	b[0].Direction = shark.Up
	return b
}

func TestLowestBit(t *testing.T) {
	for word := ^uint64(0); word != 0; word <<= 1 {
		if got, want := lowestBit(word), uint(bits.TrailingZeros64(word)); got != want {
			t.Errorf("%#x: got %d, want %d", word, got, want)
		}
	}
}
