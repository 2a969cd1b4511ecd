//go:build !purego

package vector

import (
	"errors"

	"golang.org/x/sys/cpu"

	"github.com/boardbench/boardbench/internal/sys/cpuid"
)

// Width is the number of lanes.
const Width = 32

// These were measured on a Zen 3 core.
const (
	// LoneSearches is how many boards a Lone searches in the time that a Frontier needs for as many.
	LoneSearches = 3

	// ScalarGames is how many scalar moves take as long as one vector move.
	ScalarGames = 4
)

// groupsAtOnce is 2 where a core has room for a second group in the first one's waits, as
// Zen 3 has. Skylake issues four instructions a cycle, and one group keeps it busy. There a
// second only leaves more lanes idle as a batch ends, which costs up to a sixth of the time.
// Of the cores with AVX2, those as narrow as that are the ones without the SHA instructions.
func groupsAtOnce() int {
	if cpuid.HasSHA() {
		return 2
	}
	return 1
}

func unavailable() error {
	if !cpu.X86.HasAVX2 {
		return errors.New("this CPU lacks AVX2")
	}
	return nil
}
