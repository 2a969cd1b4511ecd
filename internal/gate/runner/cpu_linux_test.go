package runner

import (
	"fmt"
	"testing"
	"time"
)

func TestACoarseClockIsRefused(t *testing.T) {
	for step, want := range map[time.Duration]string{time.Microsecond: "<nil>", 10 * time.Millisecond: "the CPU clock steps by 10ms", 0: "the CPU clock steps by 200ms"} {
		reads := 0
		if err := checkStep(func() time.Duration { reads++; return time.Duration(reads/3) * step }); fmt.Sprint(err) != want {
			t.Errorf("with a step of %v: got %v", step, err)
		}
	}
}
