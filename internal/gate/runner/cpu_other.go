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

// CheckCPUClock always returns an error. Only on Linux can two processes be pinned
// to one CPU and timed by their CPU clocks.
func CheckCPUClock() error { return errors.New("that needs Linux") }

func socketPair() ([2]*os.File, error) { return [2]*os.File{}, CheckCPUClock() }

func startTimeSlicing(*[2]attachments) (stop func(), err error) { return nil, CheckCPUClock() }

func startPreempting(int) (stop func()) { return func() {} }
