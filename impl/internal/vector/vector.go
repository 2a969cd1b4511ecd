// Package vector runs both puzzles in the byte lanes of vector registers: 32 of
// them with AVX2, and 16 with NEON. It is the layout of avx2 and of neon, and
// hybrid builds on it.
//
// This package keeps the lanes full. The work in them is done by kernels in
// assembly, which the program in the gen directory writes and explains.
// Nothing here may run unless Unavailable is nil.
package vector

import (
	"encoding/binary"
	"fmt"
	"runtime"
)

//go:generate go run ./gen

// A lanes holds one byte of each of Width states.
type lanes = [Width]uint8

// bitsOf reads a plane that has a bit for each lane. A load that was wider than
// the kernel's store would have to wait for that to reach the cache.
func bitsOf(p *lanes) uint64 {
	if Width == 16 {
		return uint64(binary.LittleEndian.Uint16(p[:]))
	}
	return uint64(binary.LittleEndian.Uint32(p[:]))
}

// The kernels that exist once for each number of fish or pieces.
type (
	expandKernel         func(nodes *uint8, inUse *lanes, found *bites, scores *scores)
	makeChildrenKernel   func(parents *uint8, found *bites, list *uint8, children *uint8)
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
