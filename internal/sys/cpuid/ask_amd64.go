//go:build !purego

package cpuid

func ask(leaf uint32) (ax, bx, dx uint32)
