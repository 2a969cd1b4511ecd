package runner

import (
	"fmt"
	"testing"
	"time"
)

func TestCoarseClockIsRejected(t *testing.T) {
	for step, want := range map[time.Duration]string{
		time.Microsecond:      "<nil>",
		10 * time.Millisecond: "the CPU clock steps by 10ms",
		0:                     "the CPU clock steps by 200ms",
	} {
		reads := 0
		clock := func() time.Duration {
			reads++
			return time.Duration(reads/3) * step
		}
		if err := checkResolution(clock); fmt.Sprint(err) != want {
			t.Errorf("with a step of %v: got %v", step, err)
		}
	}
}
