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
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// FromFiles makes a comparison of two saved runs, restricted to the benchmarks that match filter.
func FromFiles(before, after *benchfile.File, filter benchfile.Pattern) (*Comparison, error) {
	c := &Comparison{Method: Files, Old: before.Name, New: after.Name, Units: map[string]benchfile.Unit{}}
	if before.Name != benchfile.StdinName && after.Name != benchfile.StdinName {
		c.Benchstat = BenchstatCommand(before.Name, after.Name)
	}
	c.Warn("This evidence is weaker than that of a compare that runs the benchmarks: " +
		"saved runs are not interleaved and have one link order each, " +
		"so a drift of the machine or a shift of the code can pass for a change.")
	isSelected := func(r *benchfmt.Result) bool { return selects(filter, r.Name) }
	runs := savedRuns{old: seq.Filter(before.Results, isSelected), new: seq.Filter(after.Results, isSelected)}
	for _, file := range []*benchfile.File{before, after} {
		c.Warnings = append(c.Warnings, file.Warnings...)
		maps.Copy(c.Units, file.Units)
		if file.Failure != nil {
			c.Failures = append(c.Failures, file.Failure.Error())
		}
	}
	if err := c.alignNames(runs); err != nil {
		return nil, err
	}

	c.addRows(runs)
	c.checkCutOff(before, after, Added, filter)
	c.checkCutOff(after, before, Removed, filter)
	switch {
	case c.Family > 0 || c.Any(Is(NotCompared)):
		return c, nil
	case len(c.Failures) > 0:
		return nil, errors.New(c.Failures[0])
	}
	return nil, fmt.Errorf("nothing matched: %s and %s have no benchmark in common%s",
		c.Old, c.New, c.mismatchExample())
}

func selects(filter benchfile.Pattern, name benchfmt.Name) bool {
	full := "Benchmark" + name.String()
	// go test matches a name before it appends the -N suffix.
	return filter.Matches(full) || filter.Matches(strings.TrimSuffix(full, benchfile.ProcsSuffix(name)))
}

// mismatchExample names a row of each side, because they may differ only in a setting.
func (c *Comparison) mismatchExample() string {
	added, removed := c.Filter(Is(Added)), c.Filter(Is(Removed))
	if len(added) == 0 || len(removed) == 0 {
		return ""
	}
	return fmt.Sprintf(": one has %s, and the other %s", removed[0].Name, added[0].Name)
}

// BenchstatCommand returns the command that shows two files in stock benchstat.
func BenchstatCommand(oldPath, newPath string) string {
	return "benchstat " + ui.ShellQuote("old="+oldPath) + " " + ui.ShellQuote("new="+newPath)
}

func (c *Comparison) addRow(id ID, results savedRuns) {
	row := Row{ID: id}
	samples := &Samples{Old: timedSamples(results.old), New: timedSamples(results.new)}
	switch {
	case len(results.old) == 0:
		row.Verdict = Added
	case len(results.new) == 0:
		row.Verdict = Removed
	case results.workloadMismatch() != "":
		row.Verdict = NotCompared
		row.Note = results.workloadMismatch()
	case len(samples.Old) == 0 || len(samples.New) == 0:
		row.Verdict = NotCompared
		row.Note = "it reports no time per op"
	default:
		row.Samples = samples
		c.Family++
		c.warnIfUnreliable(results, samples)
	}
	c.Rows = append(c.Rows, row)
}

// workloadMismatch returns a note if the results have different workload hashes, or else "".
func (runs savedRuns) workloadMismatch() string {
	want := benchfile.WorkloadHash(runs.old[0])
	for _, r := range slices.Concat(runs.old, runs.new) {
		if hash := benchfile.WorkloadHash(r); hash != want {
			return WorkloadMismatchNote(want, hash)
		}
	}
	return ""
}

// WorkloadMismatchNote returns the note for a row whose sides print different workload hashes.
func WorkloadMismatchNote(before, after string) string {
	return fmt.Sprintf("its workload's hash changed from %s to %s, so the sides do different work",
		cmp.Or(before, "none"), cmp.Or(after, "none"))
}

// warnIfUnreliable warns if a row's results come from different machines, or give few samples.
func (c *Comparison) warnIfUnreliable(results savedRuns, s *Samples) {
	for _, setting := range []struct{ key, plural string }{
		{"cpu", "CPUs"},
		{"goos", "systems"},
		{"goarch", "architectures"},
	} {
		before := results.old[0].GetConfig(setting.key)
		after := results.new[0].GetConfig(setting.key)
		if before != after && before != "" && after != "" {
			c.Warn(fmt.Sprintf("The files come from different %s: %s and %s.", setting.plural, before, after))
		}
	}
	if len(s.Old) < len(results.old) || len(s.New) < len(results.new) {
		c.Warn("Some results have no time per op, and are left out.")
	}
	_, oldHasAllocs := s.Old[0][0].Get(AllocsUnit)
	if _, newHasAllocs := s.New[0][0].Get(AllocsUnit); oldHasAllocs != newHasAllocs {
		c.Warn("Some rows have allocations in only one file, so those are not compared: use -benchmem for both.")
	}
	if min(len(s.Old), len(s.New)) < 10 {
		c.Warn("Some rows have few samples, so only a large change can be found in them: use -count 10 or more.")
	}
}

// timedSamples returns a block of one sample for each result that has a time.
func timedSamples(results []*benchfmt.Result) (blocks [][]Sample) {
	for _, r := range results {
		var s Sample
		for _, v := range r.Values {
			if v.Unit != "sec/op" {
				s.Set(v.Unit, v.Value)
			}
		}
		s.Ns, _ = benchfile.Value(r, TimeUnit)
		if s.Ns > 0 && !math.IsInf(s.Ns, 0) {
			blocks = append(blocks, []Sample{s})
		}
	}
	return blocks
}

// savedRuns holds results of both files: all of them, or those of one benchmark or row.
type savedRuns struct {
	old, new []*benchfmt.Result
}

// addRows groups results by package and name, in the order of the new side.
//
// A setting that differs only between the sides, such as the commit, is what is being compared.
// A setting that varies among a benchmark's results on one side gets a row for each of its values.
func (c *Comparison) addRows(runs savedRuns) {
	isOld := map[*benchfmt.Result]bool{}
	for _, r := range runs.old {
		isOld[r] = true
	}
	bySide := func(results []*benchfmt.Result) savedRuns {
		old := seq.Filter(results, func(r *benchfmt.Result) bool { return isOld[r] })
		return savedRuns{old: old, new: results[:len(results)-len(old)]}
	}
	for _, benchmark := range benchfile.GroupBy(slices.Concat(runs.new, runs.old), "pkg,.fullname") {
		keys := c.varyingSettings(bySide(benchmark))
		idOf := func(r *benchfmt.Result) ID {
			name := strings.TrimSpace(r.Name.String() + " " + benchfile.Describe(r, keys))
			return ID{Package: r.GetConfig("pkg"), Name: name}
		}
		for _, results := range seq.GroupBy(benchmark, idOf) {
			c.addRow(idOf(results[0]), bySide(results))
		}
	}
}

// varyingSettings returns the sorted keys of the settings that vary within either side of one
// benchmark's results. It omits, with a warning, lines that look like the benchmark's own output.
func (c *Comparison) varyingSettings(runs savedRuns) (settings []string) {
	for _, key := range seq.Union(benchfile.Varying(runs.new), benchfile.Varying(runs.old)) {
		if mostlyUnique(runs.new, key) && mostlyUnique(runs.old, key) {
			c.Warn(fmt.Sprintf("Lines %q differ from each result to the next, "+
				"so they are treated as benchmark output, not as a setting.", key+": …"))
			continue
		}
		settings = append(settings, key)
	}
	return settings
}

// mostlyUnique reports whether a setting has so many values that splitting
// the results by it would leave fewer than two samples per row on average.
func mostlyUnique(results []*benchfmt.Result, key string) bool {
	const minResults = 4
	values := seq.GroupBy(results, func(r *benchfmt.Result) string { return r.GetConfig(key) })
	return len(results) >= minResults && 2*len(values) > len(results)
}

// alignNames renames results where the sides have different names for the same benchmark.
func (c *Comparison) alignNames(runs savedRuns) error {
	c.alignProcs(runs)
	if err := inferPackages(runs.old, runs.new); err != nil {
		return fmt.Errorf("%s: %w", c.Old, err)
	}
	if err := inferPackages(runs.new, runs.old); err != nil {
		return fmt.Errorf("%s: %w", c.New, err)
	}
	c.alignModules(runs)
	return nil
}

// packagesByName maps each benchmark name to the packages that have it.
func packagesByName(results []*benchfmt.Result) map[string][]string {
	packages := map[string][]string{}
	for _, group := range benchfile.GroupBy(results, "pkg,.fullname") {
		name := group[0].Name.String()
		packages[name] = append(packages[name], group[0].GetConfig("pkg"))
	}
	return packages
}

// A replacement turns part of a name on the old side into its form on the new side.
type replacement struct{ from, to string }

// alignProcs gives the old side the new side's GOMAXPROCS suffix (-N), if no name matches otherwise.
// A side with GOMAXPROCS 1 has no suffix, although its names may end in something that looks like one.
func (c *Comparison) alignProcs(runs savedRuns) {
	newNames := packagesByName(runs.new)
	oldSuffix, newSuffix := commonProcsSuffix(runs.old), commonProcsSuffix(runs.new)
	for _, suffix := range []replacement{{"", ""}, {oldSuffix, newSuffix}, {"", newSuffix}, {oldSuffix, ""}} {
		renamed := func(r *benchfmt.Result) string {
			return strings.TrimSuffix(r.Name.String(), suffix.from) + suffix.to
		}
		onNewSide := func(r *benchfmt.Result) bool { return newNames[renamed(r)] != nil }
		if !slices.ContainsFunc(runs.old, onNewSide) {
			continue
		}
		for _, r := range runs.old {
			r.Name = benchfmt.Name(renamed(r))
		}
		if suffix.from != suffix.to {
			c.Warn(fmt.Sprintf("The files were run with different GOMAXPROCS: names end in %s and in %s. "+
				"They are compared anyway.", cmp.Or(suffix.from, "nothing"), cmp.Or(suffix.to, "nothing")))
		}
		return
	}
}

// commonProcsSuffix returns the -N suffix that all results share, or "".
func commonProcsSuffix(results []*benchfmt.Result) (suffix string) {
	for i, r := range results {
		if i > 0 && benchfile.ProcsSuffix(r.Name) != suffix {
			return ""
		}
		suffix = benchfile.ProcsSuffix(r.Name)
	}
	return suffix
}

// inferPackages gives results that were pasted without their header
// the package that the same benchmark has on the other side.
func inferPackages(results, other []*benchfmt.Result) error {
	packages := packagesByName(other)
	for _, r := range results {
		candidates := packages[r.Name.String()]
		if r.GetConfig("pkg") != "" || len(candidates) == 0 || slices.Contains(candidates, "") {
			continue
		}
		if len(candidates) > 1 {
			return fmt.Errorf("it names no package for %s, which the other file has in %s: add its pkg: line",
				r.Name, ui.ShortList(candidates))
		}
		benchfile.Set(r, "pkg", candidates[0])
	}
	return nil
}

// alignModules gives the old side the new side's module path, if the sides have no package in common.
// It applies the replacement of a path prefix that makes the most benchmarks match, unless there is a tie.
func (c *Comparison) alignModules(runs savedRuns) {
	// A name that many packages share is weak evidence, and trying all of them would take quadratic time.
	const maxCandidates = 32
	newPackages := packagesByName(runs.new)
	matches := map[replacement]int{}
	for name, oldPackages := range packagesByName(runs.old) {
		candidates := newPackages[name]
		for _, before := range oldPackages {
			if slices.Contains(candidates, before) {
				return
			}
			for _, after := range candidates[:min(len(candidates), maxCandidates)] {
				matches[prefixReplacement(before, after)]++
			}
		}
	}
	bestFirst := func(a, b replacement) int {
		mostMatches := matches[b] - matches[a]
		shortestPrefix := strings.Count(a.from, "/") - strings.Count(b.from, "/")
		return cmp.Or(mostMatches, shortestPrefix)
	}
	ranked := slices.SortedFunc(maps.Keys(matches), bestFirst)
	if len(ranked) == 0 || (len(ranked) > 1 && bestFirst(ranked[0], ranked[1]) == 0) {
		return
	}
	best := ranked[0]
	for _, r := range runs.old {
		if rest, ok := strings.CutPrefix(r.GetConfig("pkg")+"/", best.from+"/"); ok {
			benchfile.Set(r, "pkg", strings.TrimSuffix(best.to+"/"+rest, "/"))
		}
	}
	c.Warn(fmt.Sprintf("The files have different module paths: %s and %s. They are compared anyway.",
		best.from, best.to))
}

// prefixReplacement returns what remains of two import paths without their common trailing elements.
func prefixReplacement(before, after string) replacement {
	for strings.Contains(before, "/") && strings.Contains(after, "/") && path.Base(before) == path.Base(after) {
		before = before[:strings.LastIndex(before, "/")]
		after = after[:strings.LastIndex(after, "/")]
	}
	return replacement{from: before, to: after}
}
