package seq

import (
	"fmt"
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

func TestGroupsKeepTheOrderOfFirstAppearance(t *testing.T) {
	groups := GroupBy([]int{5, 2, 7, 4, 1}, func(n int) int { return n % 2 })
	got := Map(groups, func(group []int) string { return fmt.Sprint(group) })
	if !slices.Equal(got, []string{"[5 7 1]", "[2 4]"}) {
		t.Errorf("got %q", got)
	}
}
