// Package counts counts the instructions and mispredicted branches of rows.
// It uses the CPU's hardware counters, and falls back to simulation under valgrind.
package counts

import (
	"context"
	"errors"
	"fmt"
	"os/exec"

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

// AddTo adds the counts to a benchmark result.
func (c PerCase) AddTo(r *benchfmt.Result) {
	instructions, mispredicts := c.units()
	benchfile.Add(r, c.Instructions, instructions)
	benchfile.Add(r, c.Mispredicts, mispredicts)
}

// Of returns the medians of the counts that AddTo added to samples, or nil if no sample has counts.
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

// Measure counts one verified pass of each row. Without hardware counters, it runs this
// program under valgrind with the given arguments, which must make the program call Serve.
func Measure(ctx context.Context, rows []suite.Row, arguments []string, progress ui.Progress) ([]PerCase, error) {
	defer progress.Clear()
	all, err := countWithHardware(rows, progress)
	noHardware, ok := errors.AsType[UnavailableError](err)
	if !ok {
		return all, err
	}
	if _, err := exec.LookPath("valgrind"); err != nil {
		return nil, UnavailableError{noHardware.Reason + ", and valgrind is not installed"}
	}
	all, err = countWithValgrind(ctx, rows, arguments, progress)
	if err != nil && ctx.Err() == nil {
		return nil, UnavailableError{fmt.Sprintf("%s, and valgrind failed: %v", noHardware.Reason, err)}
	}
	return all, err
}
