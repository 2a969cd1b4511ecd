//go:build !purego

package vector

import (
	"errors"
	"slices"

	"github.com/klauspost/cpuid/v2"
	"golang.org/x/sys/cpu"
)

// Width is the number of lanes.
const Width = 32

// These were measured on a Zen 3 core.
const (
	// LoneSearches is how many boards a Lone searches in the time that a Frontier needs for as many.
	LoneSearches = 2

	// loneWidth is a little more than the number of nodes that a Lone expands in the time of one vector.
	loneWidth = 6

	// ScalarGames is how many scalar moves take as long as one vector move.
	ScalarGames = 4
)

func groupsAtOnce() int { return groupsFor(cpuid.CPU.VendorID, cpuid.CPU.Family, cpuid.CPU.Model) }

// groupsFor is 2 where a core has room for a second group in the first one's waits, as Zen 3
// and Zen 4 have. Skylake issues four instructions a cycle, and one group keeps it busy. There a
// second only leaves more lanes idle as a batch ends, which costs up to a sixth of the time.
// Only those three were measured. The others go by their width, and an unknown core counts as wide.
func groupsFor(vendor cpuid.Vendor, family, model int) int {
	const intelCore, zen, firstZen2Model = 6, 0x17, 0x30
	fourWide := vendor == cpuid.Intel && family == intelCore && slices.Contains(fourWideIntelModels, model)
	// Before Zen 2, AMD's cores split each 256-bit instruction in two.
	splitsVectors := vendor == cpuid.AMD && (family < zen || family == zen && model < firstZen2Model)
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
	if !cpu.X86.HasAVX2 {
		return errors.New("this CPU lacks AVX2")
	}
	return nil
}
