//go:build !linux

package sample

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

func canPin() error { return errors.New("that needs Linux") }

func meetingPoint() ([2]*os.File, error) { return [2]*os.File{}, canPin() }

func interrupt(int) (stop func()) { return func() {} }
