package verdict

import (
	"fmt"
	"regexp"
	"slices"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
)

// FromFiles reads two saved runs, keeping the benchmarks whose names match only.
func FromFiles(oldPath, newPath string, only *regexp.Regexp) (*Comparison, error) {
	var sides [2][]*benchfmt.Result
	for i, path := range []string{oldPath, newPath} {
		results, err := benchfile.ReadFile(path)
		if err != nil {
			return nil, err
		}
		sides[i] = slices.DeleteFunc(results, func(r *benchfmt.Result) bool { return !only.MatchString("Benchmark" + r.Name.String()) })
	}
	alignPackages(sides)

	c := &Comparison{Method: Files, Old: oldPath, New: newPath, Benchstat: BenchstatCommand(oldPath, newPath)}
	c.Warn("This evidence is weaker than that of a compare that runs the benchmarks: saved runs are not interleaved and have one link layout each, so a drift of the machine or a shift of the code can pass for a change.")
	shared := false
	for _, m := range MatchUp(sides[0], sides[1]) {
		shared = shared || len(m.Old) > 0 && len(m.New) > 0
		if m.Row.Verdict == "" {
			m.Row.Samples = &Samples{Old: singly(m.Old), New: singly(m.New)}
			c.Family++
			c.checkSetting(m)
		}
		c.Rows = append(c.Rows, m.Row)
	}
	if !shared {
		return nil, fmt.Errorf("nothing matched: %s and %s have no benchmark in common", oldPath, newPath)
	}
	return c, nil
}

// BenchstatCommand returns the command that shows two files in stock benchstat.
func BenchstatCommand(oldPath, newPath string) string {
	return "benchstat " + ui.ShellWord("old="+oldPath) + " " + ui.ShellWord("new="+newPath)
}

// alignPackages forgets the packages if a side was pasted without its header.
func alignPackages(sides [2][]*benchfmt.Result) {
	named := func(r *benchfmt.Result) bool { return r.GetConfig("pkg") != "" }
	if slices.ContainsFunc(sides[0], named) != slices.ContainsFunc(sides[1], named) {
		for _, r := range slices.Concat(sides[0], sides[1]) {
			r.SetConfig("pkg", "")
		}
	}
}

func (c *Comparison) checkSetting(m Match) {
	if before, after := m.Old[0].GetConfig("cpu"), m.New[0].GetConfig("cpu"); before != after && before != "" && after != "" {
		c.Warn(fmt.Sprintf("The files come from different CPUs: %s and %s.", before, after))
	}
	if min(len(m.Old), len(m.New)) < 10 {
		c.Warn("Some rows have few samples, which may be why they are inconclusive: use -count 10 or more.")
	}
}

func singly(results []*benchfmt.Result) (blocks [][]Sample) {
	for _, r := range results {
		blocks = append(blocks, []Sample{NewSample(r)})
	}
	return blocks
}

// NewSample reads a sample from r.
func NewSample(r *benchfmt.Result) (s Sample) {
	for _, v := range r.Values {
		if v.OrigUnit != "" {
			s.Set(v.OrigUnit, v.OrigValue)
		} else {
			s.Set(v.Unit, v.Value)
		}
	}
	if ns, ok := benchfile.Value(r, timeUnit); ok {
		s.Ns = ns
		delete(s.Custom, "sec/op")
	}
	return s
}
