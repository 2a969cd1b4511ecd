//go:build !purego

package vector

import (
	"errors"

	"golang.org/x/sys/cpu"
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

func unavailable() error {
	if !cpu.X86.HasAVX2 {
		return errors.New("this CPU lacks AVX2")
	}
	return nil
}
