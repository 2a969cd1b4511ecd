package steps

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/testenv"
)

// A drift that slows whole rounds must leave the gains' intervals narrow.
func TestGainsAreOverTheStepBefore(t *testing.T) {
	text := "cpu: Z\ngo: go1\n"
	for round := range 6 {
		for i, step := range []string{"slices", "arena", "border", "nibbles", "cycles", "memo", "vectors"} {
			ns := []float64{8000, 4000, 3200, 1600, 400, 320, 100}[i] * (1 + float64(round)/10 + float64(round*i)/1000)
			text += fmt.Sprintf("BenchmarkStacksSteps/workload=w/step=%s 1 %g ns/case %d allocs/case %g sim-instructions/case 2 sim-mispredicts/case\n", step, ns, max(1-i, 0)*30, 3*ns)
		}
	}
	file, err := benchfile.Read(strings.NewReader(text), "f")
	if err != nil {
		t.Fatal(err)
	}
	run := NewRun(file.Results, "nibbles", 0, "")
	testenv.Golden(t, "steps.txt", run.Document().Text(ui.Style{}))
	if got := run.Ladders[0].ShortcutGain(); math.Abs(got-4) > 0.02 {
		t.Errorf("the shortcuts gain %v, want the 4 of cycles alone", got)
	}
}
