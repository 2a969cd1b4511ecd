package profile

import (
	"cmp"
	"slices"

	"github.com/google/pprof/profile"
)

// minSamples is the minimum for ranking lines. A line with 5% of the time then has 50 ± 7 samples.
const minSamples = 1000

// A line is a source line and its time.
type line struct {
	file   string // as the compiler recorded it
	number int
	ns     int64
}

// linesOf returns the lines of a scaled CPU profile, the hottest first. Time in the
// runtime or the standard library goes to the solver's line that called it, if there is one.
func linesOf(p *profile.Profile) []line {
	nsByLine := map[line]int64{}
	for _, sample := range p.Sample {
		f := stackOf(sample).innermost(func(f frame) bool { return hasSource(f.file) })
		nsByLine[line{file: f.file, number: f.line}] += sample.Value[0]
	}

	var lines []line
	for l, ns := range nsByLine {
		l.ns = ns
		lines = append(lines, l)
	}
	slices.SortFunc(lines, func(a, b line) int {
		return cmp.Or(cmp.Compare(b.ns, a.ns), cmp.Compare(a.file, b.file), cmp.Compare(a.number, b.number))
	})
	return lines
}
