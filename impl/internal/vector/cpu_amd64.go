//go:build !purego

package vector

import (
	"errors"
	"slices"

	"github.com/klauspost/cpuid/v2"
	"golang.org/x/sys/cpu"
)

// The contract of this file is in vector.go.

// Width is the number of lanes.
const Width = 32

// These thresholds were measured on a Zen 3 core.
const (
	FishLanesMaxBoards   = 3
	fishLanesMaxNodes    = 6
	ScalarMovesPerVector = 4
)

func groupsAtOnce() int { return groupsFor(cpuid.CPU.VendorID, cpuid.CPU.Family, cpuid.CPU.Model) }

// groupsFor returns 2 for a core that is wide enough to run a second group while the first
// waits for its look-ups, as Zen 3 and Zen 4 are. Skylake issues four instructions a cycle, which
// one group saturates. There a second group only leaves more lanes idle at the end of a batch,
// which costs up to a sixth of the time.
//
// Only those three cores were measured. The others are classed by issue width, and an unknown core counts as wide.
func groupsFor(vendor cpuid.Vendor, family, model int) int {
	const (
		intelCoreFamily = 6
		zenFamily       = 0x17
		firstZen2Model  = 0x30
	)
	fourWide := vendor == cpuid.Intel && family == intelCoreFamily && slices.Contains(fourWideIntelModels, model)
	// Before Zen 2, AMD's cores split each 256-bit instruction in two.
	splitsVectors := vendor == cpuid.AMD && (family < zenFamily || family == zenFamily && model < firstZen2Model)
	if fourWide || splitsVectors {
		return 1
	}
	return 2
}

var fourWideIntelModels = []int{
	0x3c, 0x3f, 0x45, 0x46, // Haswell
	0x3d, 0x47, 0x4f, 0x56, // Broadwell
	0x4e, 0x55, 0x5e, // Skylake, Cascade Lake and Cooper Lake
	0x8e, 0x9e, 0xa5, 0xa6, // Kaby Lake to Comet Lake
	0x66, // Cannon Lake
}

func unavailable() error {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasPOPCNT {
		return errors.New("this CPU lacks AVX2")
	}
	return nil
}
