// Package why says where the time or the allocations of a worse row went: in
// which functions, which statements, and by which decisions of the compiler.
package why

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// most is how many lines each kind of evidence gets.
const most = 3

// An Explainer explains rows, and keeps what they have in common.
type Explainer struct {
	Runner   runner.Runner
	UsersDir string // the counterpart of the copies' roots

	programs map[*build.Package]*program
}

// An inquiry is the work on one row.
type inquiry struct {
	*Explainer
	row      plan.Row
	result   verdict.Row
	edited   map[string]bool // the functions whose compiled code differs
	programs [2]*program
	why      *verdict.Why
	suspects []*function // of the new side
}

// Explain does what it can in about the time given. Profiles are kept in files whose names start with stem.
func (e *Explainer) Explain(ctx context.Context, row plan.Row, result verdict.Row, edited map[string]bool, allowed time.Duration, stem string) *verdict.Why {
	in := &inquiry{Explainer: e, row: row, result: result, edited: edited, why: new(verdict.Why)}
	if row.Method.After != plan.Nothing {
		in.note("there is no profile, as the row needs the rows before it, which one would include.")
		return in.why
	}
	for side, b := range row.Sides {
		var err error
		if in.programs[side], err = e.program(ctx, b.Package); err != nil {
			in.missed(ctx, "explanation", err)
			return in.why
		}
	}
	if result.Verdict == verdict.Slower {
		in.missed(ctx, "profile", in.findTime(ctx, allowed, stem))
	}
	if result.AllocsRose {
		in.missed(ctx, "list of allocations", in.findAllocations(ctx))
	}
	in.missed(ctx, "count of statements", in.countStatements(ctx))
	in.missed(ctx, "word from the compiler", in.askCompiler(ctx))
	return in.why
}

// NoTime is the note on an explanation that the budget cut short.
const NoTime = "the budget left no time to find out more."

func (in *inquiry) missed(ctx context.Context, what string, err error) {
	if err == nil {
		return
	}
	note := fmt.Sprintf("there is no %s: %.200v", what, err)
	if ctx.Err() != nil {
		note = NoTime
	}
	in.note(note)
}

func (in *inquiry) note(note string) {
	if !slices.Contains(in.why.Notes, note) {
		in.why.Notes = append(in.why.Notes, note)
	}
}

func (in *inquiry) suspect(f *function) {
	if f != nil && !slices.Contains(in.suspects, f) {
		in.suspects = append(in.suspects, f)
	}
}

func (in *inquiry) sharesCPU() bool { return in.row.Method.Alone == plan.Shares }

// onBothSides works on the sides at once, unless the row needs the machine to itself.
func (in *inquiry) onBothSides(do func(side int) error) error {
	if !in.sharesCPU() || in.programs[0] == in.programs[1] {
		return errors.Join(do(0), do(1))
	}
	var group errgroup.Group
	for side := range 2 {
		group.Go(func() error { return do(side) })
	}
	return group.Wait()
}

// runWriting runs n ops of a side with a flag that names a file to write, and returns its path.
func (in *inquiry) runWriting(ctx context.Context, side, n int, binary, flag string, more ...string) (string, error) {
	path := in.row.Sides[side].Package.Side.Private("evidence")
	job := in.job(side, n)
	job.Binary, job.Flags = binary, append(slices.Clip(more), flag+"="+path)
	_, _, err := in.row.Sides[side].Run(ctx, in.Runner, job)
	return path, err
}

func (in *inquiry) job(side, n int) runner.Job {
	return in.row.Sides[side].Job(plan.Nothing, runner.Length{N: n})
}
