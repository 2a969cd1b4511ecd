//go:build !linux

package burst

func changeCPU() {}
