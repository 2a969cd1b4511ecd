//go:build !purego

package vector

import (
	"errors"

	"golang.org/x/sys/cpu"
)

// Unavailable says why the kernels cannot run here, or returns nil if they can.
func Unavailable() error {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasBMI1 || !cpu.X86.HasBMI2 || !cpu.X86.HasPOPCNT {
		return errors.New("this CPU lacks AVX2 or BMI")
	}
	return nil
}
