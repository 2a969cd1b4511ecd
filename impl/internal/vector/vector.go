// Package vector solves both puzzles in the byte lanes of vector registers: 32 lanes
// with AVX2, and 16 with NEON. It implements avx2 and neon, and hybrid builds on it.
//
// The Go code keeps the lanes full:
//   - [Frontier] searches many boards at once, with a lane for each search node.
//   - [FishLanes] searches a few boards, with a lane for each fish.
//   - [GameLanes] plays many games at once, with a lane for each game.
//
// Assembly kernels do the work in the lanes. The program in the gen directory generates
// and documents them, and package plane defines the layout of their data.
package vector

import (
	"encoding/binary"
	"fmt"
	"runtime"
)

//go:generate go run ./gen

// Each build has one cpu_*.go file, which must provide:
//
//	const Width
//		The number of lanes: 16 or 32.
//	const FishLanesMaxBoards
//		The most boards that FishLanes searches as fast as a Frontier.
//	const fishLanesMaxNodes
//		The number of nodes that FishLanes expands in the time that a
//		Frontier takes for one vector. It is at most maxAtOnce.
//	const ScalarMovesPerVector
//		How many scalar moves of a piece take as long as one vector move.
//	func groupsAtOnce() int
//		How many groups of Width games GameLanes plays at once: 1 or 2.
//	func unavailable() error
//		Why the kernels cannot run on this machine, or nil if they can.
//
// All but Width and unavailable affect only speed, never an answer.
//
// The kernels are declared in kernels.go and implemented in kernels_$GOARCH.s, both
// generated. Where there is no assembly, cpu_other.go declares them as nil functions,
// so callers must check Unavailable before they use a solver of this package.
//
// A kernel checks no bounds, and its arguments must not overlap. The caller must make
// sure that each pointer has room for a whole vector in every plane, and that the
// indexes of boards and games are in range. The cases themselves may hold any bytes:
// an invalid one gets a meaningless answer. guard_test.go tests this with guard pages.
//
// No case can change another's answer. Lanes exchange no data, and what they share is either
// independent of the cases (a search's level) or a maximum that each case's own data bounds
// from below (the pieces that move in a turn). impltest's check "neighbours" tests this.

// A lanes holds one byte of each of Width states.
type lanes = [Width]uint8

// bitsOf reads a plane that has a bit for each lane. It loads exactly as many bytes as
// the kernel stored, because a wider load would defeat store-to-load forwarding.
func bitsOf(p *lanes) uint64 {
	if Width == 16 {
		return uint64(binary.LittleEndian.Uint16(p[:]))
	}
	return uint64(binary.LittleEndian.Uint32(p[:]))
}

// The kernels that exist once for each number of fish or pieces.
type (
	expandKernel         func(nodes, last, inUse *uint8, bites *bitePlanes, scores *scores)
	makeChildrenKernel   func(parents, last *uint8, bites *bitePlanes, children *uint8)
	playGroupKernel      func(games *group)
	playBothGroupsKernel func(first, second *group)
	findRepeatsKernel    func(games *group)
)

// Unavailable says why the kernels cannot run here, or returns nil if they can.
func Unavailable() error { return unavailable() }

// UnavailableAs is Unavailable for the kernels of one instruction set.
func UnavailableAs(instructionSet, arch string) error {
	if runtime.GOARCH != arch {
		return fmt.Errorf("%s needs %s, not %s", instructionSet, arch, runtime.GOARCH)
	}
	return Unavailable()
}
