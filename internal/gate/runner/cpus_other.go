//go:build !linux

package runner

import (
	"runtime"
	"strconv"
)

func allowedCPUs() (cpus []int) {
	for cpu := range runtime.NumCPU() {
		cpus = append(cpus, cpu)
	}
	return cpus
}

func coreOf(cpu int) string { return strconv.Itoa(cpu) }
