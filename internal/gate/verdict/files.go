package verdict

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
)

// FromFiles makes a comparison of two saved runs, keeping the benchmarks that only matches.
func FromFiles(before, after *benchfile.File, only benchfile.Pattern) (*Comparison, error) {
	c := &Comparison{Method: Files, Old: before.Name, New: after.Name, Units: map[string]benchfile.Unit{}}
	if before.Name != benchfile.StdinName && after.Name != benchfile.StdinName {
		c.Benchstat = BenchstatCommand(before.Name, after.Name)
	}
	c.Warn("This evidence is weaker than that of a compare that runs the benchmarks: saved runs are not interleaved and have one link order each, so a drift of the machine or a shift of the code can pass for a change.")
	var s sides
	for i, file := range []*benchfile.File{before, after} {
		// go test matches a name before it adds the -N.
		s[i] = slices.DeleteFunc(file.Results, func(r *benchfmt.Result) bool {
			name := "Benchmark" + r.Name.String()
			return !only.Matches(name) && !only.Matches(strings.TrimSuffix(name, benchfile.ProcsSuffix(r.Name)))
		})
		c.Warnings = append(c.Warnings, file.Warnings...)
		maps.Copy(c.Units, file.Units)
		if file.Failure != nil {
			c.Failures = append(c.Failures, file.Failure.Error())
		}
	}
	if err := c.align(s); err != nil {
		return nil, err
	}

	for _, m := range c.matchUp(s) {
		c.addRow(m)
	}
	switch {
	case c.Family > 0 || c.Any(Is(NotCompared)):
		return c, nil
	case len(c.Failures) > 0:
		return nil, errors.New(c.Failures[0])
	}
	return nil, fmt.Errorf("nothing matched: %s and %s have no benchmark in common%s", c.Old, c.New, c.examples())
}

// examples shows how the sides' rows differ, which may be in a setting alone.
func (c *Comparison) examples() string {
	added, removed := c.Filter(Is(Added)), c.Filter(Is(Removed))
	if len(added) == 0 || len(removed) == 0 {
		return ""
	}
	return fmt.Sprintf(": one has %s, and the other %s", removed[0].Name, added[0].Name)
}

// BenchstatCommand returns the command that shows two files in stock benchstat.
func BenchstatCommand(oldPath, newPath string) string {
	return "benchstat " + ui.ShellWord("old="+oldPath) + " " + ui.ShellWord("new="+newPath)
}

func (c *Comparison) addRow(m match) {
	row := Row{ID: m.ID}
	samples := &Samples{Old: timedSamples(m.old), New: timedSamples(m.new)}
	switch {
	case len(m.old) == 0:
		row.Verdict = Added
	case len(m.new) == 0:
		row.Verdict = Removed
	case m.otherWork() != "":
		row.Verdict, row.Note = NotCompared, m.otherWork()
	case len(samples.Old) == 0 || len(samples.New) == 0:
		row.Verdict, row.Note = NotCompared, "it reports no time per op"
	default:
		row.Samples = samples
		c.Family++
		c.checkSettings(m, samples)
	}
	c.Rows = append(c.Rows, row)
}

func (m match) otherWork() string {
	want := benchfile.WorkloadHash(m.old[0])
	for _, r := range slices.Concat(m.old, m.new) {
		if hash := benchfile.WorkloadHash(r); hash != want {
			return OtherWork(want, hash)
		}
	}
	return ""
}

// OtherWork is the note on a row whose sides print different hashes for its workload.
func OtherWork(before, after string) string {
	return fmt.Sprintf("its workload's hash changed from %s to %s, so the sides do different work", cmp.Or(before, "none"), cmp.Or(after, "none"))
}

func (c *Comparison) checkSettings(m match, s *Samples) {
	for _, setting := range [][2]string{{"cpu", "CPUs"}, {"goos", "systems"}, {"goarch", "architectures"}} {
		if before, after := m.old[0].GetConfig(setting[0]), m.new[0].GetConfig(setting[0]); before != after && before != "" && after != "" {
			c.Warn(fmt.Sprintf("The files come from different %s: %s and %s.", setting[1], before, after))
		}
	}
	if len(s.Old) < len(m.old) || len(s.New) < len(m.new) {
		c.Warn("Some results have no time per op, and are left out.")
	}
	if min(len(s.Old), len(s.New)) < 10 {
		c.Warn("Some rows have few samples, so only a large change can be found in them: use -count 10 or more.")
	}
}

// timedSamples makes a block of each result that has a time.
func timedSamples(results []*benchfmt.Result) (blocks [][]Sample) {
	for _, r := range results {
		var s Sample
		for _, v := range r.Values {
			if v.Unit != "sec/op" {
				s.Set(v.Unit, v.Value)
			}
		}
		if s.Ns, _ = benchfile.Value(r, TimeUnit); s.Ns > 0 && !math.IsInf(s.Ns, 0) {
			blocks = append(blocks, []Sample{s})
		}
	}
	return blocks
}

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
func (c *Comparison) matchUp(s sides) (matches []match) {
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
		keys = slices.DeleteFunc(keys, func(key string) bool {
			printed := differsInEach(group[:firstOld], key) && differsInEach(group[firstOld:], key)
			if printed {
				c.Warn(fmt.Sprintf("Lines %q differ from each result to the next, so they are taken for what a benchmark printed, and not for a setting.", key+": …"))
			}
			return printed
		})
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

// differsInEach reports whether a setting has so many values that it would leave no row of results two samples on average.
func differsInEach(results []*benchfmt.Result, key string) bool {
	const fewest = 4
	values := map[string]bool{}
	for _, r := range results {
		values[r.GetConfig(key)] = true
	}
	return len(results) >= fewest && 2*len(values) > len(results)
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
