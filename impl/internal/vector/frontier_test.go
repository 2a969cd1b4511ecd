package vector

import (
	"math/bits"
	"slices"
	"testing"

	"github.com/boardbench/boardbench/impl/internal/vector/plane"
	"github.com/boardbench/boardbench/puzzle/shark"
	"github.com/boardbench/boardbench/workload"
)

// No known board makes every level as wide as it may be, so this checks only the arithmetic.
func TestWorstCaseLevelsFitTheirStacks(t *testing.T) {
	tops := [2]int{maxFish % 2: plane.MaxBoards}
	for fish := maxFish; fish > 1; fish-- {
		top := &tops[(fish-1)%2]
		*top = max(limitOfChildren(fish, *top), *top+maxChildren)
		if *top > plane.Capacity || *top%Width != 0 {
			t.Fatalf("the children of nodes with %d fish end at %d of %d", fish, *top, plane.Capacity)
		}
	}
}

func TestSmallBatchSwitchesToFrontierOnlyForLargeSearches(t *testing.T) {
	if err := Unavailable(); err != nil {
		t.Skip(err)
	}
	for name, wantMost := range map[string]bool{"live": false, "deep": true} {
		w, _ := workload.SharkNamed(name)
		set := w.Load()
		f, fishLanes := new(Frontier), new(FishLanes)
		switched := 0
		const boards = 200
		for i := range boards {
			f.bites = [maxBlock]bitePlanes{}
			// The first board needs no search. It is there so that the second's index is not 0.
			src := []shark.Board{facingTheWall(set.Cases[i]), set.Cases[i]}
			dst := make([]int, 2)
			f.SearchSmallBatch(fishLanes, dst, src)
			if want := []int{int(src[0][0].Number), set.Answers[i]}; !slices.Equal(dst, want) {
				t.Fatalf("got %v, want %v, for\n%s", dst, want, src[1])
			}
			if f.bites != [maxBlock]bitePlanes{} {
				switched++
			}
		}
		if (switched > boards/2) != wantMost {
			t.Errorf("the Frontier finished %d of %d searches of %s", switched, boards, name)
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
