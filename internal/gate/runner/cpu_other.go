//go:build !linux

package runner

import (
	"errors"
	"os"
	"runtime"
)

func allowedCPUs() (cpus []int) {
	for cpu := range runtime.NumCPU() {
		cpus = append(cpus, cpu)
	}
	return cpus
}

// CanPin says why the probe could not pin a process.
func CanPin() error { return errors.New("that needs Linux") }

func meetingPoint() ([2]*os.File, error) { return [2]*os.File{}, CanPin() }

func interrupt(int) (stop func()) { return func() {} }
