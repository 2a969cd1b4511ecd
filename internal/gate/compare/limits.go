package compare

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/tree"
)

// warnOfLimits says what this comparison cannot see.
func (m *Match) warnOfLimits(ctx context.Context) error {
	var unversioned []string
	for _, pair := range m.packages {
		for _, p := range pair.sides {
			if p != nil && p.Compiled && !p.Shuffles() {
				m.Header.Warn(fmt.Sprintf("%s cannot link functions in a random order, which takes Go 1.23 or later. Every sample has the same link order, so a shift of the code can pass for a change of a few percent.", p.Toolchain.Version))
			}
		}
		if p := pair.sides[side.New]; p != nil && p.Compiled && m.old != m.current {
			names, err := p.Unversioned(ctx)
			if err != nil {
				return err
			}
			unversioned = append(unversioned, names...)
		}
		if pair.change != nil && pair.change.Everywhere != nil && !m.session.All {
			m.Header.Warn(fmt.Sprintf("Every row of %s counts as touched, as %v.", pair.sides[side.New].ImportPath, pair.change.Everywhere))
		}
	}
	m.warnOf("Both sides are built from the same %s, which git does not track here, so a change in that cannot be seen.", unversioned)
	m.warnOf("Left out of both copies, as no benchmark was seen to read them whole and they are large ("+tree.Limits+"): %s.", m.current.LeftOut())
	m.warnOf("Left out, as these submodules have not been fetched: %s.", slices.Concat(m.old.Absent, m.current.Absent))
	if m.session.source.NotFetched() {
		m.Header.Warn("Left out, as this partial clone has not fetched them: the files outside the sparse checkout.")
	}
	m.warnOfExclusions()
	if slices.Equal(m.session.Packages, []string{"./..."}) {
		if patterns := m.current.OtherModules(); len(patterns) > 0 {
			m.Header.Warn(fmt.Sprintf("Nested modules have benchmarks that were not run. To run them too, give --pkg ./...,%s", strings.Join(patterns, ",")))
		}
	}
	if !m.session.NewBenchmarks && slices.ContainsFunc(m.Plans, func(r plan.Row) bool { return r.Status == plan.Added }) {
		m.Header.Warn("To run added benchmarks against the old code as well, give --new-benchmarks.")
	}
	for _, r := range m.Plans {
		if r.Status == plan.Touched {
			m.warnOfRow(r)
		}
	}
	return nil
}

func (m *Match) warnOfExclusions() {
	var excluded, unused []string
	for _, pattern := range m.session.Exclude {
		before := len(excluded)
		for _, p := range slices.Concat(m.old.Packages, m.current.Packages) {
			if excludes(pattern, p) {
				excluded = append(excluded, p.ImportPath)
			}
		}
		if len(excluded) == before {
			unused = append(unused, pattern)
		}
	}
	m.warnOf("Left out by --exclude: %s.", excluded)
	m.warnOf("No package with benchmarks matches --exclude %s.", unused)
}

func (m *Match) warnOfRow(r plan.Row) {
	for _, b := range r.Sides {
		if err := cmp.Or(m.Planner.NoClock, b.Package.Toolchain.NoProbe); err != nil {
			m.Header.Warn(fmt.Sprintf("The sides were sampled in turn by the wall clock, which is noisier. With %s they cannot share a CPU and its clock: %v.", b.Package.Toolchain.Version, err))
		}
	}
	for unit, value := range r.Sides[side.New].First.Values {
		if math.IsNaN(value) || math.IsInf(value, 0) {
			m.Header.Warn(fmt.Sprintf("Values of %s that are NaN or infinite are left out.", unit))
		}
	}
}

func (m *Match) warnOf(format string, names []string) {
	if len(names) > 0 {
		m.Header.Warn(fmt.Sprintf(format, ui.Some(slices.Compact(slices.Sorted(slices.Values(names))))))
	}
}
