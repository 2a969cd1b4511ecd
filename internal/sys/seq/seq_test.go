package seq

import (
	"slices"
	"testing"
)

func TestFilterKeepsTheOrderAndLeavesItsInputAlone(t *testing.T) {
	items := []int{1, 4, 3, 2}
	even := Filter(items, func(n int) bool { return n%2 == 0 })
	if !slices.Equal(even, []int{4, 2}) {
		t.Fatalf("kept %v, want [4 2]", even)
	}
	even[0] = 0
	if !slices.Equal(items, []int{1, 4, 3, 2}) {
		t.Errorf("the input became %v", items)
	}
}
