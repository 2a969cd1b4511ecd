package vector

import (
	"testing"

	"github.com/boardbench/boardbench/puzzle/stacks"
	"github.com/boardbench/boardbench/workload"
)

// playAll plays a workload, and returns how many rounds that took, and how many comparisons of positions.
func playAll(name string, dropRepeats func(*GameLanes, []int)) (rounds, comparisons int) {
	for pieces := stacks.MinPieces; pieces <= stacks.MaxPieces; pieces++ {
		kernel := findRepeats[pieces]
		defer func() { findRepeats[pieces] = kernel }()
		findRepeats[pieces] = func(g *group) {
			comparisons++
			kernel(g)
		}
	}
	w, _ := workload.StacksNamed(name)
	src := w.Load().Cases
	l, dst := new(GameLanes), make([]int, len(src))
	for next := 0; next < len(src) || l.Playing() > 0; {
		next += l.LoadInOrder(src, next)
		rounds += l.Playing()
		l.PlayRound(dst)
		dropRepeats(l, dst)
	}
	return rounds, comparisons
}

func TestFingerprintsSaveComparisonsAndFindRepeatsAsSoon(t *testing.T) {
	if err := Unavailable(); err != nil {
		t.Skip(err)
	}
	_, all := playAll("long", (*GameLanes).DropRepeats)
	if _, few := playAll("long", (*GameLanes).DropRepeatsByFingerprint); few > all/4 {
		t.Errorf("games that end have %d comparisons with fingerprints, and %d without", few, all)
	}
	soonest, _ := playAll("endless", (*GameLanes).DropRepeats)
	if rounds, _ := playAll("endless", (*GameLanes).DropRepeatsByFingerprint); rounds > soonest*21/20 {
		t.Errorf("endless games play %d rounds with fingerprints, and %d without", rounds, soonest)
	}
}
