package verdict

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
)

// sides are the results of two saved runs, the old one first.
type sides [2][]*benchfmt.Result

// A match is one row's results on each side.
type match struct {
	ID
	old, new []*benchfmt.Result
}

// matchUp pairs benchmarks by package and name, in the order of the new side.
//
// A setting that differs only between the sides, such as the commit, is what is being compared.
// One that differs among a benchmark's results on one side makes a row of each of its values.
func (s sides) matchUp() (matches []match) {
	isOld := map[*benchfmt.Result]bool{}
	for _, r := range s[0] {
		isOld[r] = true
	}
	for _, group := range benchfile.GroupBy(slices.Concat(s[1], s[0]), "pkg,.fullname") {
		firstOld := slices.IndexFunc(group, func(r *benchfmt.Result) bool { return isOld[r] })
		if firstOld < 0 {
			firstOld = len(group)
		}
		keys := slices.Concat(benchfile.Varying(group[:firstOld]), benchfile.Varying(group[firstOld:]))
		keys = slices.Compact(slices.Sorted(slices.Values(keys)))
		index := map[string]int{}
		for _, r := range group {
			name := strings.TrimSpace(r.Name.String() + " " + benchfile.Describe(r, keys))
			if _, seen := index[name]; !seen {
				index[name], matches = len(matches), append(matches, match{ID: ID{r.GetConfig("pkg"), name}})
			}
			if m := &matches[index[name]]; isOld[r] {
				m.old = append(m.old, r)
			} else {
				m.new = append(m.new, r)
			}
		}
	}
	return matches
}

// align renames results where the sides call one benchmark by different names.
func (c *Comparison) align(s sides) error {
	c.alignProcs(s)
	for i, name := range []string{c.Old, c.New} {
		if err := borrowPackages(s[i], s[1-i]); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	c.alignModules(s)
	return nil
}

// packagesByName returns the packages that have each benchmark.
func packagesByName(results []*benchfmt.Result) map[string][]string {
	packages := map[string][]string{}
	for _, group := range benchfile.GroupBy(results, "pkg,.fullname") {
		name := group[0].Name.String()
		packages[name] = append(packages[name], group[0].GetConfig("pkg"))
	}
	return packages
}

// alignProcs gives the old side the new side's -N, if no name matches otherwise.
// A side with GOMAXPROCS 1 has none, though its names may end in digits of their own.
func (c *Comparison) alignProcs(s sides) {
	newNames := packagesByName(s[1])
	oldSuffix, newSuffix := commonSuffix(s[0]), commonSuffix(s[1])
	for _, change := range [][2]string{{"", ""}, {oldSuffix, newSuffix}, {"", newSuffix}, {oldSuffix, ""}} {
		renamed := func(r *benchfmt.Result) string { return strings.TrimSuffix(r.Name.String(), change[0]) + change[1] }
		if !slices.ContainsFunc(s[0], func(r *benchfmt.Result) bool { return newNames[renamed(r)] != nil }) {
			continue
		}
		for _, r := range s[0] {
			r.Name = benchfmt.Name(renamed(r))
		}
		if change[0] != change[1] {
			c.Warn(fmt.Sprintf("The files were run with different GOMAXPROCS: names end in %s and in %s. They are compared all the same.",
				cmp.Or(change[0], "nothing"), cmp.Or(change[1], "nothing")))
		}
		return
	}
}

func commonSuffix(results []*benchfmt.Result) (suffix string) {
	for i, r := range results {
		if i > 0 && benchfile.ProcsSuffix(r.Name) != suffix {
			return ""
		}
		suffix = benchfile.ProcsSuffix(r.Name)
	}
	return suffix
}

// borrowPackages gives results that were pasted without their header the package that they have on the other side.
func borrowPackages(results, other []*benchfmt.Result) error {
	packages := packagesByName(other)
	for _, r := range results {
		switch candidates := packages[r.Name.String()]; {
		case r.GetConfig("pkg") != "" || len(candidates) == 0 || slices.Contains(candidates, ""):
		case len(candidates) > 1:
			return fmt.Errorf("it names no package for %s, which the other file has in %s: add its pkg: line", r.Name, ui.Some(candidates))
		default:
			benchfile.Set(r, "pkg", candidates[0])
		}
	}
	return nil
}

// alignModules gives the old side the new side's module path, if they have no package in common.
// That is the one change of the start of a path that makes the most benchmarks match.
func (c *Comparison) alignModules(s sides) {
	const mostCandidates = 32 // a name that every package has says little, and would cost the square
	newPackages, votes := packagesByName(s[1]), map[[2]string]int{}
	for name, oldPackages := range packagesByName(s[0]) {
		for _, before := range oldPackages {
			if slices.Contains(newPackages[name], before) {
				return
			}
			for _, after := range newPackages[name][:min(len(newPackages[name]), mostCandidates)] {
				votes[differingStarts(before, after)]++
			}
		}
	}
	better := func(a, b [2]string) int {
		return cmp.Or(votes[b]-votes[a], strings.Count(a[0], "/")-strings.Count(b[0], "/"))
	}
	ranked := slices.SortedFunc(maps.Keys(votes), better)
	if len(ranked) == 0 || (len(ranked) > 1 && better(ranked[0], ranked[1]) == 0) {
		return
	}
	before, after := ranked[0][0], ranked[0][1]
	for _, r := range s[0] {
		if rest, ok := strings.CutPrefix(r.GetConfig("pkg")+"/", before+"/"); ok {
			benchfile.Set(r, "pkg", strings.TrimSuffix(after+"/"+rest, "/"))
		}
	}
	c.Warn(fmt.Sprintf("The files have different module paths: %s and %s. They are compared all the same.", before, after))
}

// differingStarts returns two import paths without the elements that both end in.
func differingStarts(before, after string) [2]string {
	for strings.Contains(before, "/") && strings.Contains(after, "/") && path.Base(before) == path.Base(after) {
		before, after = before[:strings.LastIndex(before, "/")], after[:strings.LastIndex(after, "/")]
	}
	return [2]string{before, after}
}
