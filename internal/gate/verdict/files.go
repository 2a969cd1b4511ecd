package verdict

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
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

	for _, m := range s.matchUp() {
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
