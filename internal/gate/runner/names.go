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
	var alternatives []string
	// go test goes by the first alternative that a name matches even the start of.
	for _, name := range slices.SortedStableFunc(slices.Values(job.Names), func(a, b string) int { return len(a) - len(b) }) {
		switch i := slices.IndexFunc(job.Package.Funcs, func(f build.Func) bool { return f.Compiled() == name }); {
		case slices.Contains(job.Omit, name):
		case i >= 0:
			alternatives = append(alternatives, l.Bench.Within(job.Package.Funcs[i].Name, name))
		default:
			alternatives = append(alternatives, benchfile.Exactly(replacePath(name, l.UsersDir, job.Package.Side.Root)))
		}
	}
	return strings.Join(alternatives, "|")
}

// noteNested remembers the rows that a pattern for another row would run too.
func (l *Local) noteNested(p *build.Package, results []Result) {
	isRow := map[string]bool{}
	for _, r := range results {
		isRow[r.Name] = true
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.nested == nil {
		l.nested = map[*build.Package][]string{}
	}
	for name := range isRow {
		for _, start := range Starts(name) {
			if isRow[start] {
				l.nested[p] = slices.Compact(slices.Sorted(slices.Values(append(l.nested[p], name, start))))
			}
		}
	}
}

// omitted returns the names that job's pattern may select, and that are not to run.
func (l *Local) omitted(job Job) (names []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	unwanted := slices.DeleteFunc(slices.Clone(l.nested[job.Package]), func(name string) bool {
		return slices.Contains(job.Names, name) || slices.Contains(job.Names, Function(name))
	})
	for _, name := range slices.Concat(job.Omit, unwanted) {
		names = append(names, replacePath(name, l.UsersDir, job.Package.Side.Root))
	}
	return names
}

// Starts returns each part of name that ends before a slash, the longest first. Its parents are among them.
func Starts(name string) (starts []string) {
	for end := strings.LastIndex(name, "/"); end > 0; end = strings.LastIndex(name[:end], "/") {
		starts = append(starts, name[:end])
	}
	return starts
}

var procsSuffix = lazy.Regexp(`-\d+$`)

// restoreNames makes the names in r the same for both sides: it takes off the
// suffix for GOMAXPROCS, and puts the user's folder for that of the copy.
func (l *Local) restoreNames(r *Report, job Job) {
	known := slices.Clone(job.Names)
	for i, activity := range r.Activities {
		r.Activities[i].Benchmark = replacePath(activity.Benchmark, job.Package.Side.Root, l.UsersDir)
		known = append(known, r.Activities[i].Benchmark)
	}
	for i, result := range r.Results {
		r.Results[i].Name = replacePath(result.Name, job.Package.Side.Root, l.UsersDir)
	}
	for _, f := range r.Failures {
		f.Benchmark = replacePath(f.Benchmark, job.Package.Side.Root, l.UsersDir)
	}
	skips := map[string]string{}
	for name, reason := range r.Skips {
		skips[replacePath(name, job.Package.Side.Root, l.UsersDir)] = reason
	}
	r.Skips = skips
	r.Suffix = suffixOf(r.Results, known)
	for i, result := range r.Results {
		r.Results[i].Name = strings.TrimSuffix(result.Name, r.Suffix)
	}
}

// suffixOf returns what a binary has added to the names. For a GOMAXPROCS of 1,
// which TestMain may have set, it adds nothing, and a name may end in digits of its own.
func suffixOf(results []Result, known []string) string {
	if !slices.ContainsFunc(results, func(r Result) bool { return !slices.Contains(known, r.Name) }) {
		return ""
	}
	suffix := procsSuffix().FindString(results[0].Name)
	if slices.ContainsFunc(results, func(r Result) bool { return !strings.HasSuffix(r.Name, suffix) }) {
		return ""
	}
	return suffix
}

// replacePath replaces a folder in a name, where go test has put _ for each space.
func replacePath(name, from, to string) string {
	return strings.ReplaceAll(name, strings.ReplaceAll(from, " ", "_"), strings.ReplaceAll(to, " ", "_"))
}
