package compare

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/tree"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// warnOfLimits adds a warning for everything that this comparison leaves out or measures less well.
func (e *Experiment) warnOfLimits(ctx context.Context) error {
	if err := e.warnOfPackages(ctx); err != nil {
		return err
	}
	e.warnOfCopies()
	e.warnOfExclusions()
	e.warnOfNestedModules()
	for _, r := range seq.Filter(e.Plans, plan.Is(plan.Touched)) {
		e.warnOfRow(r)
	}
	return nil
}

func whyNotShuffled(p *build.Package) string {
	if p.Link == nil {
		return "boardbench does not recognise the linker command of " + p.Toolchain.Version
	}
	return p.Toolchain.Version + " cannot link functions in a random order, which takes Go 1.23 or later"
}

func (e *Experiment) warnOfPackages(ctx context.Context) error {
	var unversioned []string
	for _, pair := range e.packages {
		for _, p := range pair.sides {
			if isCompiled(p) && !p.CanShuffle() {
				e.warnf("%s. Every sample has the same link order, "+
					"so a shift of the code can pass for a change of a few percent.", whyNotShuffled(p))
			}
		}
		current := pair.sides[side.New]
		if isCompiled(current) && e.old != e.current {
			names, err := current.Unversioned(ctx)
			if err != nil {
				return err
			}
			unversioned = append(unversioned, names...)
		}
		if pair.change != nil && pair.change.AllTouched != nil && !e.session.All {
			e.warnf("Every row of %s counts as touched, as %v.", current.ImportPath, pair.change.AllTouched)
		}
	}
	e.warnIfAny("Both sides are built from the same %s, which git does not track here, "+
		"so a change in that cannot be seen.", unversioned)
	return nil
}

func (e *Experiment) warnOfCopies() {
	e.warnIfAny("Left out of both copies, as no benchmark was seen to read them whole "+
		"and they are large ("+tree.Limits+"): %s.", e.current.Deferred())
	submodules := slices.Concat(e.old.Absent, e.current.Absent)
	e.warnIfAny("Left out, as these submodules have not been fetched: %s.", submodules)
	if e.session.source.NotFetched() {
		e.warnf("Left out, as this partial clone has not fetched them: the files outside the sparse checkout.")
	}
	if e.session.source.OnOtherFileSystem() {
		e.warnf("The copies are on another kind of file system than your tree, where file operations " +
			"may cost more or less. Set GOTMPDIR to a folder on the same kind.")
	}
}

func (e *Experiment) warnOfExclusions() {
	packages := slices.Concat(e.old.Packages, e.current.Packages)
	excluded := seq.Filter(packages, e.session.isExcluded)
	unusedPatterns := seq.Filter(e.session.Exclude, func(pattern string) bool {
		return !slices.ContainsFunc(packages, func(p *build.Package) bool { return matchesPackage(pattern, p) })
	})
	importPaths := seq.Map(excluded, func(p *build.Package) string { return p.ImportPath })
	e.warnIfAny("Left out by --exclude: %s.", importPaths)
	e.warnIfAny("No package with benchmarks matches --exclude %s.", unusedPatterns)
}

func (e *Experiment) warnOfNestedModules() {
	if slices.Equal(e.session.Packages, []string{"./..."}) {
		if patterns := e.current.OtherModules(); len(patterns) > 0 {
			e.warnf("Nested modules have benchmarks that were not run. To run them too, give --pkg ./...,%s",
				strings.Join(patterns, ","))
		}
	}
}

// suggestFlags adds warnings that name other ways to ask compare, which the user may have meant.
func (e *Experiment) suggestFlags(ctx context.Context) {
	if s := e.session; s.FromMergeBase && s.New == "" && s.Pair == nil {
		if tip, _ := s.Repo.Commit(ctx, s.Old); tip != e.old.Commit {
			e.warnf("The base is the merge base with %s, which has later commits. "+
				"For its tip, give %[1]s.. instead.", s.Old)
		}
	}
	if !e.session.NewBenchmarks && slices.ContainsFunc(e.Plans, plan.Is(plan.Added)) {
		e.warnf("To run added benchmarks against the old code as well, give --new-benchmarks.")
	}
}

func (e *Experiment) warnOfRow(r plan.Row) {
	for _, b := range r.Sides {
		toolchain := b.Package.Toolchain
		if err := toolchain.NoProbe; err != nil {
			e.warnf("Whole processes ran in turn, which is noisier. "+
				"With %s the sides cannot share the machine: %v.", toolchain.Version, err)
		}
	}
	for unit, value := range r.Sides[side.New].First.Values {
		if math.IsNaN(value) || math.IsInf(value, 0) {
			e.warnf("Values of %s that are NaN or infinite are left out.", unit)
		}
	}
}

func (e *Experiment) warnf(format string, args ...any) {
	e.Header.Warn(fmt.Sprintf(format, args...))
}

// warnIfAny adds a warning unless names is empty. The %s in format receives a short list of the distinct names.
func (e *Experiment) warnIfAny(format string, names []string) {
	if len(names) > 0 {
		e.warnf(format, ui.ShortList(seq.Union(names)))
	}
}
