// Package counts counts the instructions and mispredicted branches of rows.
// It uses the CPU's hardware counters, and falls back to simulation under valgrind.
package counts

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite"
)

// PerCase holds a row's mean counts per case.
type PerCase struct {
	Instructions float64 `json:"instructions_per_case"`
	Mispredicts  float64 `json:"mispredicts_per_case"`
	Simulated    bool    `json:"simulated"`
}

// Source returns a sentence that says how c was measured.
func (c PerCase) Source() string {
	if c.Simulated {
		return "Counts are from valgrind's simulation, whose branch predictor is simpler than a real CPU's."
	}
	return "Counts are from the CPU's hardware counters."
}

// units returns c's benchmark units. Simulated counts have their own, so that no tool mixes them with hardware counts.
func (c PerCase) units() (instructions, mispredicts string) {
	if c.Simulated {
		return "sim-instructions/case", "sim-mispredicts/case"
	}
	return "instructions/case", "mispredicts/case"
}

// Of returns the medians of the counts that Add added to samples, or nil if no sample has counts.
func Of(samples []*benchfmt.Result) *PerCase {
	for _, c := range []PerCase{{Simulated: false}, {Simulated: true}} {
		instructionUnit, mispredictUnit := c.units()
		instructions := benchfile.Median(samples, instructionUnit)
		mispredicts := benchfile.Median(samples, mispredictUnit)
		if instructions != nil && mispredicts != nil {
			return &PerCase{Instructions: *instructions, Mispredicts: *mispredicts, Simulated: c.Simulated}
		}
	}
	return nil
}

// UnavailableError reports why this machine cannot provide counts.
type UnavailableError struct{ Reason string }

func (u UnavailableError) Error() string { return u.Reason }

// Add counts one verified pass of each of rows, which are all the steps on some workloads, and adds the counts
// to the row's first sample. Without hardware counters, it runs this program's Command under valgrind.
// If that is not possible either, it returns the reason.
func Add(ctx context.Context, rows []suite.Row, results []*benchfmt.Result, progress ui.Progress) (string, error) {
	defer progress.Clear()
	counted, err := countWithHardware(rows, progress)
	if noHardware, ok := errors.AsType[UnavailableError](err); ok {
		if _, err := exec.LookPath("valgrind"); err != nil {
			return noHardware.Reason + ", and valgrind is not installed", nil
		}
		counted, err = countWithValgrind(ctx, rows, progress)
		if err != nil && ctx.Err() == nil {
			return fmt.Sprintf("%s, and valgrind failed: %v", noHardware.Reason, err), nil
		}
	}
	if err != nil {
		return "", err
	}
	for i, c := range counted {
		name := rows[i].Benchmark()
		first := slices.IndexFunc(results, func(r *benchfmt.Result) bool { return r.Name.String() == name })
		instructions, mispredicts := c.units()
		benchfile.Add(results[first], c.Instructions, instructions)
		benchfile.Add(results[first], c.Mispredicts, mispredicts)
	}
	return "", nil
}
