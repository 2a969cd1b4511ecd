package benchfile

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchproc"

	"github.com/boardbench/boardbench/internal/sys/seq"
)

// GroupBy splits results by fields, in benchproc's syntax, as in "pkg,/workload".
// The groups keep the order in which they first appear.
func GroupBy(results []*benchfmt.Result, fields string) [][]*benchfmt.Result {
	projection, err := new(benchproc.ProjectionParser).Parse(fields, nil)
	if err != nil {
		panic(err) // fields is a constant
	}
	return seq.GroupBy(results, projection.Project)
}

// Set gives r a setting, or removes it if value is empty. The results of a
// file share their settings, so r gets a copy.
func Set(r *benchfmt.Result, key, value string) {
	config := seq.Filter(r.Config, func(c benchfmt.Config) bool { return c.Key != key })
	if value != "" {
		config = append(config, Setting(key, value))
	}
	*r = benchfmt.Result{Config: config, Name: r.Name, Iters: r.Iters, Values: r.Values}
}

// Varying returns the keys of the settings in which results differ, except workload hashes.
func Varying(results []*benchfmt.Result) []string {
	keys := map[string]bool{}
	for _, r := range results {
		for _, c := range r.Config {
			keys[c.Key] = true
		}
	}
	return seq.Filter(slices.Sorted(maps.Keys(keys)), func(key string) bool {
		differs := func(r *benchfmt.Result) bool { return r.GetConfig(key) != results[0].GetConfig(key) }
		return !strings.HasPrefix(key, WorkloadKey("")) && slices.ContainsFunc(results, differs)
	})
}

// Describe returns r's settings for some keys, as in "goarch=arm64 mode=fast".
func Describe(r *benchfmt.Result, keys []string) string {
	var settings []string
	for _, key := range keys {
		if value := r.GetConfig(key); value != "" {
			settings = append(settings, key+"="+value)
		}
	}
	return strings.Join(settings, " ")
}
