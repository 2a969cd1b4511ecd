package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/rank"
	"github.com/boardbench/boardbench/internal/suite/resultfile"
	"github.com/boardbench/boardbench/internal/suite/steps"
	"github.com/boardbench/boardbench/internal/sys/seq"
	"github.com/boardbench/boardbench/puzzle"
)

// A machine is a set of results that may be shown in one table. The samples of a
// figure always come from one file, because two computers can have the same description.
type machine struct {
	label   string // "" if it is the only one
	files   []string
	results []*benchfmt.Result
	topics  map[string]bool
	config  map[string]string // the first value of each setting
	setting string            // the settings that distinguish its results from others in the same file

	rankings []rank.Ranking // without the variants of a build that was measured too
	ladders  []steps.Ladder
}

// identityKeys are the settings that identify a computer and a build.
var identityKeys = append([]string{"cpu", "goos", "goarch", "go", "commit"}, benchfile.BuildKeys()...)

// optionalKeys are the identityKeys that a file may lack, whatever their values were.
var optionalKeys = []string{"go", "commit", "goamd64", "goarm64"}

// describedKeys are the settings that the report shows.
var describedKeys = slices.Concat(identityKeys, []string{"pgo", suite.LinkOrdersKey, "cc", "gogc", "gomemlimit"})

// maxMachines keeps a report readable, and its cost linear.
const maxMachines = 64

// topic is what the results in one chart or table row have in common.
func topic(r *benchfmt.Result) string {
	if familyOf(r) != other {
		return string(r.Name.Base()) + " " + benchfile.Part(r.Name, "workload")
	}
	return r.GetConfig("pkg") + " " + r.Name.String()
}

// byTopic groups results by topic.
func byTopic(results []*benchfmt.Result) [][]*benchfmt.Result {
	known := seq.Filter(results, func(r *benchfmt.Result) bool { return familyOf(r) != other })
	others := seq.Filter(results, func(r *benchfmt.Result) bool { return familyOf(r) == other })
	return slices.Concat(
		benchfile.GroupBy(known, ".name,/workload,/gomaxprocs"),
		benchfile.GroupBy(others, "pkg,.fullname"))
}

// A series is the results of one topic under one configuration.
type series struct {
	results []*benchfmt.Result
	setting string // how it differs from the topic's other series, apart from identityKeys
}

// byConfiguration splits a topic wherever the samples of one benchmark differ in a setting.
// Build variants are compared with each other, so they stay in one series.
func byConfiguration(results []*benchfmt.Result) (all []series) {
	var keys []string
	for _, samples := range benchfile.GroupBy(results, ".fullname,variant") {
		keys = append(keys, benchfile.Varying(samples)...)
	}
	keys = seq.Filter(seq.Union(keys), func(key string) bool { return !slices.Contains(identityKeys, key) })
	for _, group := range seq.GroupBy(results, func(r *benchfmt.Result) [4]string {
		identity, setting := benchfile.Describe(r, identityKeys), benchfile.Describe(r, keys)
		return [...]string{identity, r.GetConfig("pkg"), benchfile.WorkloadHash(r), setting}
	}) {
		all = append(all, series{results: group, setting: benchfile.Describe(group[0], keys)})
	}
	return all
}

// groupByMachine adds each series to the first machine that accepts it, or to a new one.
func groupByMachine(files []*benchfile.File, baseline string) (machines []*machine, err error) {
	for _, file := range files {
		for _, results := range byTopic(file.Results) {
			for _, s := range byConfiguration(results) {
				at := slices.IndexFunc(machines, func(m *machine) bool { return m.accepts(s) })
				if at < 0 {
					at = len(machines)
					machines = append(machines, &machine{topics: map[string]bool{}, config: map[string]string{}})
				}
				if len(machines) > maxMachines {
					first := s.results[0]
					example := cmp.Or(s.setting, benchfile.Describe(first, identityKeys))
					return nil, fmt.Errorf("%s: %s has more than the limit of %d configurations, for example %s",
						file.Name, first.Name, maxMachines, example)
				}
				machines[at].add(filepath.Base(file.Name), s)
			}
		}
	}
	for i, m := range machines {
		m.summarize(baseline)
		if len(machines) > 1 {
			m.label = joinLabels(fmt.Sprintf("#%d %s", i+1, cmp.Or(m.config["cpu"], m.files[0])), m.setting)
		}
	}
	return machines, nil
}

// summarize sets m's rankings and ladders. It puts the search's typical workload first, where a section shows it.
func (m *machine) summarize(baseline string) {
	isTypical := func(r *benchfmt.Result) bool {
		return benchfile.Part(r.Name, "workload") == suite.TypicalWorkload(puzzle.Shark)
	}
	all := resultfile.FoldSingles(m.results)
	m.results = slices.Concat(seq.Filter(all, isTypical), slices.DeleteFunc(all, isTypical))
	m.ladders = steps.Ladders(m.of(ladders))
	for _, r := range rank.Rank(m.of(throughput), baseline) {
		r.Entries = seq.Filter(r.Entries, func(e rank.Entry) bool { return !isVariant(r, e) })
		r.MarkTies()
		m.rankings = append(m.rankings, r)
	}
}

// accepts reports whether s has m's configuration, and a topic that m does not have yet.
func (m *machine) accepts(s series) bool {
	first := s.results[0]
	differs := func(key string) bool {
		ours, theirs := m.config[key], first.GetConfig(key)
		unstated := (ours == "" || theirs == "") && slices.Contains(optionalKeys, key)
		return ours != theirs && !unstated
	}
	return m.setting == s.setting && !m.topics[topic(first)] && !slices.ContainsFunc(identityKeys, differs)
}

func (m *machine) add(file string, s series) {
	if !slices.Contains(m.files, file) {
		m.files = append(m.files, file)
	}
	m.results = append(m.results, s.results...)
	m.setting = s.setting
	m.topics[topic(s.results[0])] = true
	for _, r := range s.results {
		for _, key := range describedKeys {
			m.config[key] = cmp.Or(m.config[key], r.GetConfig(key))
		}
	}
}

// of returns m's results of one family.
func (m *machine) of(f family) []*benchfmt.Result {
	return seq.Filter(m.results, func(r *benchfmt.Result) bool { return familyOf(r) == f })
}
