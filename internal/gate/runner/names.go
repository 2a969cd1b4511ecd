package runner

import (
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/sys/lazy"
)

// pattern returns the value of -test.bench for job.
func (l *Local) pattern(job Job) string {
	// Shorter names come first, because go test uses the first alternative that a name matches, even partially.
	byLength := func(a, b string) int { return len(a) - len(b) }
	var alternatives []string
	for _, name := range slices.SortedStableFunc(slices.Values(job.Names), byLength) {
		if slices.Contains(job.Omit, name) {
			continue
		}
		i := slices.IndexFunc(job.Package.Funcs, func(f build.Func) bool { return f.CompiledName() == name })
		if i >= 0 {
			alternatives = append(alternatives, l.Bench.Within(job.Package.Funcs[i].Name, name))
		} else {
			nameInCopy := replacePath(name, l.UserDir, job.Package.Side.Root)
			alternatives = append(alternatives, benchfile.Exactly(nameInCopy))
		}
	}
	return strings.Join(alternatives, "|")
}

// recordNested adds to l.nested the rows that the pattern for another row would also select.
func (l *Local) recordNested(p *build.Package, results []Result) {
	isRow := map[string]bool{}
	for _, r := range results {
		isRow[r.Name] = true
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.nested == nil {
		l.nested = map[*build.Package][]string{}
	}
	names := l.nested[p]
	for name := range isRow {
		for _, prefix := range Prefixes(name) {
			if isRow[prefix] {
				names = append(names, name, prefix)
			}
		}
	}
	slices.Sort(names)
	l.nested[p] = slices.Compact(names)
}

// omitted returns the benchmarks that job's pattern may select but that must not run.
func (l *Local) omitted(job Job) (names []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	unwanted := slices.DeleteFunc(slices.Clone(l.nested[job.Package]), func(name string) bool {
		return slices.Contains(job.Names, name) || slices.Contains(job.Names, Function(name))
	})
	for _, name := range slices.Concat(job.Omit, unwanted) {
		names = append(names, replacePath(name, l.UserDir, job.Package.Side.Root))
	}
	return names
}

// Prefixes returns each prefix of name that ends before a slash, the longest first.
// They include the names of the benchmark's parents.
func Prefixes(name string) (prefixes []string) {
	for end := strings.LastIndex(name, "/"); end > 0; end = strings.LastIndex(name[:end], "/") {
		prefixes = append(prefixes, name[:end])
	}
	return prefixes
}

var procsSuffix = lazy.Regexp(`-\d+$`)

// normalizeNames makes the names in r the same for both sides: it removes the
// GOMAXPROCS suffix, and replaces the copy's directory with the user's.
func (l *Local) normalizeNames(r *Report, job Job) {
	withUserDir := func(name string) string { return replacePath(name, job.Package.Side.Root, l.UserDir) }
	known := slices.Clone(job.Names)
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
	suffix := procsSuffix().FindString(results[0].Name)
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
