// Package why explains a regression. It finds the functions and statements that
// account for a row's extra time or allocations, and the compiler decisions behind them.
package why

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// maxFindings limits the lines reported for each kind of evidence.
const maxFindings = 3

// An Explainer explains rows. It caches each package's parsed source between
// rows, and is not safe for concurrent use.
type Explainer struct {
	Runner   runner.Runner
	RepoRoot string // the root of the user's repository; saved profiles refer to it instead of the copies
	FixedN   int    // the user's iterations, which no profile exceeds, or 0

	programs map[*build.Package]*program
}

// An analysis is the state for explaining one row. Its arrays are indexed by side.
type analysis struct {
	*Explainer
	row      plan.Row
	result   verdict.Row
	edited   map[string]bool // the symbols whose compiled code differs
	programs [2]*program
	why      *verdict.Why
	suspects []*function // the new side's functions that the evidence so far points to
}

// Explain gathers evidence on why a row got worse, in about the allowed time.
// edited holds the symbols whose compiled code differs between the sides.
// Profiles are saved to paths that start with pathPrefix.
func (e *Explainer) Explain(
	ctx context.Context, row plan.Row, result verdict.Row, edited map[string]bool,
	allowed time.Duration, pathPrefix string,
) *verdict.Why {
	a := &analysis{Explainer: e, row: row, result: result, edited: edited, why: new(verdict.Why)}
	if row.Prelude == plan.FullPrelude && result.Replanned {
		a.note("there is no profile: the row depends on earlier rows, and a profile would include them.")
		return a.why
	}
	for s, benchmark := range row.Sides {
		p, err := e.program(ctx, benchmark.Package)
		if err != nil {
			a.noteFailure(ctx, "explanation", err)
			return a.why
		}
		a.programs[s] = p
	}
	if result.Verdict == verdict.Slower {
		a.noteFailure(ctx, "profile", a.explainTime(ctx, allowed, pathPrefix))
	}
	if result.AllocsRose {
		a.noteFailure(ctx, "list of allocations", a.explainAllocations(ctx))
	}
	a.noteFailure(ctx, "count of statements", a.countStatements(ctx))
	a.noteFailure(ctx, "compiler report", a.compareCompilerDiagnostics(ctx))
	return a.why
}

// OutOfTimeNote is the note on an explanation that the budget cut short.
const OutOfTimeNote = "the budget left no time to find out more."

// noteFailure notes that a kind of evidence is missing because of err. It does nothing if err is nil.
func (a *analysis) noteFailure(ctx context.Context, evidence string, err error) {
	switch {
	case err == nil:
	case ctx.Err() != nil:
		a.note(OutOfTimeNote)
	default:
		a.note(fmt.Sprintf("there is no %s:\n%.200s", evidence, ui.Excerpt(err.Error())))
	}
}

func (a *analysis) note(note string) { a.why.Notes = seq.Distinct(append(a.why.Notes, note)) }

// sharesCPU reports whether the row is judged with both sides on one CPU, and so by the CPU clock.
func (a *analysis) sharesCPU() bool { return a.result.Clock == verdict.CPUClock }

// sameProgram reports whether both sides are rows of one binary, as with --pair.
func (a *analysis) sameProgram() bool { return a.programs[side.Old] == a.programs[side.New] }

// forEachSide calls do for both sides. The calls are concurrent, unless the row needs
// the machine to itself or the sides share a program. So do may use its own
// side's program without locking, but must not touch the other's.
func (a *analysis) forEachSide(do func(s int) error) error {
	if !a.sharesCPU() || a.sameProgram() {
		return errors.Join(do(side.Old), do(side.New))
	}
	var group errgroup.Group
	for s := range a.programs {
		group.Go(func() error { return do(s) })
	}
	return group.Wait()
}

// runWithOutput runs n ops of side s in binary, with outputFlag set to the side's outputPath.
func (a *analysis) runWithOutput(ctx context.Context, s, n int, binary, outputFlag string, otherFlags ...string) error {
	job := a.job(s, n)
	job.Binary = binary
	job.Flags = append(slices.Clip(otherFlags), outputFlag+"="+a.outputPath(s))
	_, err := a.Runner.Run(ctx, job)
	return err
}

// outputPath returns the temporary file for the profiles of side s. Each run overwrites it.
func (a *analysis) outputPath(s int) string { return a.row.Sides[s].Package.Side.AuxPath("evidence") }

// job returns a run of n ops of side s.
func (a *analysis) job(s, n int) runner.Job {
	prelude, length := min(a.row.Prelude, plan.BriefPrelude), runner.Length{N: n}
	if a.result.Replanned && a.row.Sides[s].Package.Toolchain.HasProbe() {
		prelude = max(prelude, plan.CheapPrelude) // as in its full-length passes
	}
	return a.row.Sides[s].Job(length, prelude, length)
}

// sampledN returns the iterations in the new side's last sample by which the row is judged.
func (a *analysis) sampledN() int {
	blocks := a.result.TimeSamples().New
	return blocks[len(blocks)-1][0].N
}

// truncate returns the first maxFindings elements of findings.
func truncate[T any](findings []T) []T { return findings[:min(len(findings), maxFindings)] }

// roundedPair rounds the figures of the two sides to two decimals.
func roundedPair(before, after float64) verdict.Medians {
	round := func(x float64) float64 { return math.Round(100*x)/100 + 0 } // adding 0 turns -0 into 0
	return verdict.Medians{Old: round(before), New: round(after)}
}
