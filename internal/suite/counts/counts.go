// Package counts counts the instructions and the mispredicted branches of rows,
// by the CPU's counters or else by valgrind's simulation.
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

// PerCase is a row's counts for each case.
type PerCase struct {
	Instructions float64 `json:"instructions_per_case"`
	Mispredicts  float64 `json:"mispredicts_per_case"`
	Simulated    bool    `json:"simulated"`
}

// Source says where c came from.
func (c PerCase) Source() string {
	if c.Simulated {
		return "Counts are from valgrind's simulation, whose branch predictor is simpler than a real CPU's."
	}
	return "Counts are from the CPU's hardware counters."
}

// A simulated count has a unit of its own, so that no tool mixes the two kinds.
func (c PerCase) units() (instructions, mispredicts string) {
	if c.Simulated {
		return "sim-instructions/case", "sim-mispredicts/case"
	}
	return "instructions/case", "mispredicts/case"
}

// AddTo gives a benchmark's result the counts.
func (c PerCase) AddTo(r *benchfmt.Result) {
	instructions, mispredicts := c.units()
	benchfile.Add(r, c.Instructions, instructions)
	benchfile.Add(r, c.Mispredicts, mispredicts)
}

// Of is the reverse of AddTo. It returns nil if no sample has counts.
func Of(samples []*benchfmt.Result) *PerCase {
	for _, c := range []PerCase{{Simulated: false}, {Simulated: true}} {
		instructionUnit, mispredictUnit := c.units()
		instructions, mispredicts := benchfile.Median(samples, instructionUnit), benchfile.Median(samples, mispredictUnit)
		if instructions != nil && mispredicts != nil {
			return &PerCase{*instructions, *mispredicts, c.Simulated}
		}
	}
	return nil
}

// Unavailable is the error that says why this machine gives no counts.
type Unavailable struct{ Reason string }

func (u Unavailable) Error() string { return u.Reason }

// Measure counts one verified pass of each row. If it has to simulate, it runs this
// program again with arguments, which must lead to Serve.
func Measure(ctx context.Context, rows []suite.Row, arguments []string, progress ui.Progress) ([]PerCase, error) {
	defer progress.Clear()
	all, err := byHardware(rows, progress)
	noHardware, ok := errors.AsType[Unavailable](err)
	if !ok {
		return all, err
	}
	if _, err := exec.LookPath("valgrind"); err != nil {
		return nil, Unavailable{noHardware.Reason + ", and valgrind is not installed"}
	}
	all, err = bySimulation(ctx, rows, arguments, progress)
	if err != nil && ctx.Err() == nil {
		return nil, Unavailable{fmt.Sprintf("%s, and valgrind failed: %v", noHardware.Reason, err)}
	}
	return all, err
}
