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

// CheckCPUClock says why two processes could not share a CPU and be timed by its clock.
func CheckCPUClock() error { return errors.New("that needs Linux") }

func meetingPoint() ([2]*os.File, error) { return [2]*os.File{}, CheckCPUClock() }

func alternate(*[2]attachments) (stop func(), err error) { return nil, CheckCPUClock() }

func interrupt(int) (stop func()) { return func() {} }
