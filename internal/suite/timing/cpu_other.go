//go:build !linux

package timing

func changeCPU() {}
