package resultfile

import (
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/suite"
)

// IsSingle reports whether r is a result of single calls.
func IsSingle(r *benchfmt.Result) bool {
	return strings.HasSuffix(string(r.Name.Base()), suite.SingleFamily)
}

// FoldSingles replaces the results of single calls by a suite.SingleTimeUnit in
// copies of the same solvers' other results, where there are such.
func FoldSingles(results []*benchfmt.Result) []*benchfmt.Result {
	key := func(r *benchfmt.Result) [4]string {
		base := strings.TrimSuffix(string(r.Name.Base()), suite.SingleFamily)
		workload, impl := benchfile.Part(r.Name, "workload"), benchfile.Part(r.Name, "impl")
		return [...]string{base, workload, impl, r.GetConfig("variant")}
	}
	times := map[[4]string][]float64{}
	for _, r := range results {
		if ns, ok := benchfile.Value(r, "ns/case"); ok && IsSingle(r) {
			times[key(r)] = append(times[key(r)], ns)
		}
	}
	folded := slices.Clone(results)
	isFolded := map[[4]string]bool{}
	for i, r := range folded {
		if left := times[key(r)]; len(left) > 0 && !IsSingle(r) {
			folded[i] = r.Clone()
			benchfile.Add(folded[i], left[0], suite.SingleTimeUnit)
			times[key(r)], isFolded[key(r)] = left[1:], true
		}
	}
	return slices.DeleteFunc(folded, func(r *benchfmt.Result) bool { return IsSingle(r) && isFolded[key(r)] })
}
