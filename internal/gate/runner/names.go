package runner

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// pattern returns the value of -test.bench for job.
func (l *Local) pattern(job Job) string {
	var alternatives []string
	for _, f := range job.Package.Funcs {
		if name := f.CompiledName(); slices.Contains(job.Funcs, name) && !slices.Contains(job.Omit, name) {
			alternatives = append(alternatives, l.Bench.Within(f.Name, name))
		}
	}
	// Shorter names come first, because go test uses the first alternative that a name matches, even partially.
	byLength := func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(job.Rows), byLength) {
		if job.Package.Toolchain.HasProbe() {
			name = Function(name) // the probe selects the rows
		}
		alternatives = append(alternatives, benchfile.Exactly(l.nameInCopy(job, name)))
	}
	return strings.Join(seq.Distinct(alternatives), "|")
}

// request returns what job asks of the probe.
func (l *Local) request(job Job) probe.Request {
	r := probe.Request{CPU: job.CPU, Watch: job.Watch, Profile: job.Profile != nil, Rows: map[string]Length{}}
	r.Omit = seq.Map(job.Omit, func(name string) string { return l.nameInCopy(job, name) })
	for name, length := range job.Rows {
		r.Rows[l.nameInCopy(job, name)] = length
	}
	return r
}

// nameInCopy undoes normalizeNames.
func (l *Local) nameInCopy(job Job, name string) string {
	return replacePath(name, l.UserDir, job.Package.Side.Root)
}

// Prefixes returns each prefix of name that ends before a slash, the longest first.
// They include the names of the benchmark's parents.
func Prefixes(name string) (prefixes []string) {
	for end := strings.LastIndex(name, "/"); end > 0; end = strings.LastIndex(name[:end], "/") {
		prefixes = append(prefixes, name[:end])
	}
	return prefixes
}

var procsSuffix = regexp.MustCompile(`-\d+$`)

// normalizeNames makes the names in r the same for both sides: it removes the
// GOMAXPROCS suffix, and replaces the copy's directory with the user's.
func (l *Local) normalizeNames(r *Report, job Job) {
	withUserDir := func(name string) string { return replacePath(name, job.Package.Side.Root, l.UserDir) }
	known := job.names()
	for i, activity := range r.Activities {
		r.Activities[i].Benchmark = withUserDir(activity.Benchmark)
		known = append(known, r.Activities[i].Benchmark)
	}
	for i, result := range r.Results {
		r.Results[i].Name = withUserDir(result.Name)
	}
	for _, f := range r.Failures {
		f.Benchmark = withUserDir(f.Benchmark)
	}
	skips := map[string]string{}
	for name, reason := range r.Skips {
		skips[withUserDir(name)] = reason
	}
	r.Skips = skips
	r.Suffix = suffixOf(r.Results, known)
	for i, result := range r.Results {
		r.Results[i].Name = strings.TrimSuffix(result.Name, r.Suffix)
	}
}

// suffixOf returns the GOMAXPROCS suffix of results, given some names that are known to lack it.
// Trailing digits alone do not prove a suffix: a name may end in digits of its
// own, and there is no suffix if GOMAXPROCS is 1, which TestMain may have set.
func suffixOf(results []Result, known []string) string {
	isUnknown := func(r Result) bool { return !slices.Contains(known, r.Name) }
	if !slices.ContainsFunc(results, isUnknown) {
		return ""
	}
	suffix := procsSuffix.FindString(results[0].Name)
	for _, r := range results {
		if !strings.HasSuffix(r.Name, suffix) {
			return ""
		}
	}
	return suffix
}

// replacePath replaces a directory in a benchmark name, in which go test has replaced spaces with underscores.
func replacePath(name, from, to string) string {
	from = strings.ReplaceAll(from, " ", "_")
	to = strings.ReplaceAll(to, " ", "_")
	return strings.ReplaceAll(name, from, to)
}
