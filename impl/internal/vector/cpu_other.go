//go:build !(amd64 || arm64) || purego

package vector

import (
	"errors"
	"runtime"

	"github.com/boardbench/boardbench/puzzle/shark"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// These are as in cpu_amd64.go, and have no effect.
const (
	Width        = 16
	LoneSearches = 0
	loneWidth    = 0
	ScalarGames  = 0
)

func groupsAtOnce() int { return 1 }

func unavailable() error {
	if runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64" {
		return errors.New("built with the purego tag")
	}
	return errors.New("there are no vector kernels for " + runtime.GOARCH)
}

// These let the package compile. No scalar code stands in under a vector's name.
var (
	makeRoots     func(*shark.Board, *[Width]uint16, *uint8)
	flushScores   func(*scores)
	moveFishOfOne func(*fishes, *[256]uint8, *[2]lanes)
	loadGames     func(*stacks.Game, *uint16, *uint8, *uint8, *group, *gameMasks)
	startGames    func(*group)

	expand         []expandKernel
	makeChildren   []makeChildrenKernel
	playGroup      []playGroupKernel
	playBothGroups []playBothGroupsKernel
	findRepeats    []findRepeatsKernel
)
