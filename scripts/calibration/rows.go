package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// sixRows are the benchmarks in sixRowsFile, which is in sixRowsModule.
var sixRows = []string{"Sort", "Map", "Format", "Hash", "Recurse", "Allocate"}

const (
	sixRowsModule = "scripts/testdata/calibration/."
	sixRowsFile   = "calibration_test.go"
)

// runRows records the verdicts of compare and benchstat on changes to a module with six benchmarks.
func (c *calibrator) runRows() {
	c.record(verdictColumns)
	for _, series := range []struct {
		kind            string
		trials          int
		benchstatTrials int
	}{
		{kind: "planted", trials: 12, benchstatTrials: 3},
		{kind: "unrelated", trials: 20, benchstatTrials: 2},
		{kind: "identical", trials: 10, benchstatTrials: 2},
	} {
		for number := range series.trials {
			c.judgeWithCompare(c.newSixRowTrial(series.kind, number, 1), "--all", "--budget", "30s")
			if number < series.benchstatTrials {
				c.judgeWithBenchstat(c.newSixRowTrial(series.kind, number, 2))
			}
		}
	}
	c.runRowsUnderLoad()
}

// runRowsUnderLoad runs more trials while another process keeps one CPU busy.
func (c *calibrator) runRowsUnderLoad() {
	// The loop also ends if this program dies without killing it.
	busy := exec.Command("bash", "-c", "while kill -0 $PPID; do for ((i = 0; i < 100000; i++)); do :; done; done")
	must(busy.Start())
	defer func() { must(busy.Process.Kill()) }()
	for kind, trials := range map[string]int{"unrelated": 4, "planted": 3} {
		for number := range trials {
			t := c.newSixRowTrial(kind, number, 2)
			t.kind = "busy-" + kind
			c.judgeWithCompare(t, "--all", "--budget", "30s")
		}
	}
}

// newSixRowTrial creates a repository with a change of one kind:
//   - planted: slowedRows of the rows get 3% more work, and successive trials rotate through the rows;
//   - unrelated: a function that no benchmark calls is added;
//   - identical: nothing changes.
func (c *calibrator) newSixRowTrial(kind string, number, slowedRows int) trial {
	dir := c.newRepo(sixRowsModule)
	planted := map[string]int{}
	switch kind {
	case "planted":
		const percent = 3
		for i := range slowedRows {
			row := sixRows[(number*slowedRows+i)%len(sixRows)]
			addWork(dir, row, percent)
			planted[row] = percent
		}
	case "unrelated":
		addUnrelatedFunction(dir, 3*(number+1))
	}
	return trial{
		kind:           kind,
		number:         number,
		dir:            dir,
		plantedPercent: func(row string) int { return planted[row] },
	}
}

// addWork makes a row do percent more work, by raising its repeat count from 100.
func addWork(dir, row string, percent int) {
	raised := fmt.Sprintf("repeat(b, %d,", 100+percent)
	replaceAfter(filepath.Join(dir, sixRowsFile), "func Benchmark"+row, "repeat(b, 100,", raised)
}

// addUnrelatedFunction adds a function that no benchmark calls. It is linked all the same, so it moves other code.
func addUnrelatedFunction(dir string, statements int) {
	source := []byte(`package calibration

func init() { sink = unrelated(sink) }

//go:noinline
func unrelated(n int) int {
`)
	for i := range statements {
		source = fmt.Appendf(source, "n = n*%d ^ n>>3\n", 2*i+3)
	}
	source = append(source, "return n\n}\n"...)
	must(os.WriteFile(filepath.Join(dir, "a_test.go"), source, 0o666))
}
