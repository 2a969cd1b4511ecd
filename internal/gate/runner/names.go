package runner

import (
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/sys/lazy"
)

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
