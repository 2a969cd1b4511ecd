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

// A drift that slows whole rounds must not widen the gains' intervals.
func TestGainsAreRelativeToPreviousStep(t *testing.T) {
	const line = "BenchmarkStacksSteps/workload=w/step=%s 1 %g ns/case %d allocs/case " +
		"%g sim-instructions/case 2 sim-mispredicts/case\n"
	steps := []struct {
		name   string
		ns     float64
		allocs int
	}{
		{"slices", 8000, 30},
		{"arena", 4000, 0},
		{"border", 3200, 0},
		{"nibbles", 1600, 0},
		{"cycles", 400, 0},
		{"memo", 320, 0},
		{"vectors", 100, 0},
	}
	text := "cpu: Z\ngo: go1\n"
	for round := range 6 {
		for i, step := range steps {
			drift := float64(round) / 10
			noise := float64(round*i) / 1000
			ns := step.ns * (1 + drift + noise)
			text += fmt.Sprintf(line, step.name, ns, step.allocs, 3*ns)
		}
	}
	file, err := benchfile.Read(strings.NewReader(text), "f")
	if err != nil {
		t.Fatal(err)
	}
	run := NewRun(file.Results, "nibbles", 0, "")
	testenv.Golden(t, "steps.txt", run.Document().Text(ui.Style{}))
	if got := run.Ladders[0].ShortcutGain(); math.Abs(got-4) > 0.02 {
		t.Errorf("ShortcutGain() = %v, want 4, from the cycles step alone", got)
	}
}
