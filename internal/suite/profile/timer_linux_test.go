package profile

import (
	"runtime"
	"testing"
	"time"

	"github.com/boardbench/boardbench/impl/all"
	"github.com/boardbench/boardbench/internal/suite"
)

// This counts samples against CPU time, so a busy machine does not change the result.
func TestTheSampleTimerAddsSamples(t *testing.T) {
	if testing.Short() {
		t.Skip("emulators and the race detector delay signals")
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	rows, err := suite.Selection{Workloads: []string{"live"}, Impls: []string{"bitpack"}}.Rows(all.Implementations())
	if err != nil {
		t.Fatal(err)
	}
	runner := rows[0].NewRunner()

	var recordings []recording
	var cpuTime time.Duration
	for cpuTime < 200*time.Millisecond {
		r, err := recordCPU(runner, 100*time.Millisecond)
		if err != nil {
			t.Fatal(err)
		}
		recordings = append(recordings, r)
		cpuTime += r.cpuTime
	}
	_, samples, err := mergeCPU(runner.Row, recordings)
	if err != nil {
		t.Fatal(err)
	}
	if byRuntime := int(cpuTime / runtimePeriod); samples < 3*byRuntime {
		t.Errorf("%d samples in %v, where the runtime alone takes %d", samples, cpuTime, byRuntime)
	}
}
