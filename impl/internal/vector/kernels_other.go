//go:build !amd64 || purego

package vector

import (
	"errors"
	"runtime"
)

// Unavailable says why the kernels cannot run here, or returns nil if they can.
func Unavailable() error {
	if runtime.GOARCH == "amd64" {
		return errors.New("built with the purego tag")
	}
	return errors.New("AVX2 needs amd64, not " + runtime.GOARCH)
}

// These let the package compile. No scalar code stands in under a vector's name.

func plant(*nodes, int, *uint8, int, []int) (int, int) { panic(Unavailable()) }

func expand(*nodes, int, int, []int) int { panic(Unavailable()) }

func survey(*[256]uint8, *[144]uint8, int) { panic(Unavailable()) }

func play(*position, *[Width][256]uint8, int, int, uint32) (int, uint32) { panic(Unavailable()) }

func watch(_, _ *position, _ *lanes, _ int) uint32 { panic(Unavailable()) }

func prefetch(*uint8) { panic(Unavailable()) }
