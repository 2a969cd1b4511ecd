//go:build !amd64 || purego

package cpuid

func ask(uint32) (ax, bx, dx uint32) { return 0, 0, 0 }
