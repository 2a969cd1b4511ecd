//go:build !(amd64 || arm64) || purego

package vector

import (
	"errors"
	"runtime"

	"github.com/boardbench/boardbench/impl/internal/vector/plane"
	"github.com/boardbench/boardbench/puzzle/shark"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// The contract of this file is in vector.go.

// These have no effect, because no kernel runs in this build.
const (
	Width                = 16
	FishLanesMaxBoards   = 0
	fishLanesMaxNodes    = 0
	ScalarMovesPerVector = 0
)

func groupsAtOnce() int { return 1 }

func unavailable() error {
	if runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64" {
		return errors.New("built with the purego tag")
	}
	return errors.New("there are no vector kernels for " + runtime.GOARCH)
}

// These let the package compile. There is deliberately no scalar fallback,
// which a benchmark would report as vector code.
var (
	findRoots      func(*shark.Board, *shark.Board, *uint8, *rootList)
	makeRoots      func(*shark.Board, *uint16, *uint8, *uint8)
	flushScores    func(*scores)
	moveFishLanes  func(*plane.Node, *[256]uint8, *movedNode)
	transposeNodes func(*plane.Node, *uint8, *uint8)
	loadGames      func(*stacks.Game, *uint16, *uint8, *uint8, *group, *gameMasks)
	startGames     func(*group)

	expand         []expandKernel
	makeChildren   []makeChildrenKernel
	playGroup      []playGroupKernel
	playBothGroups []playBothGroupsKernel
	findRepeats    []findRepeatsKernel
)
