package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
)

// A machine is results that may share a table. Samples of one figure always
// come from one file, because two computers can describe themselves alike.
type machine struct {
	label   string // "" if it is the only one
	files   []string
	results []*benchfmt.Result
	topics  map[string]bool
	config  map[string]string // the first value of each setting
	setting string            // that tells its results from others in the same file
}

var identityKeys = []string{"cpu", "goos", "goarch", "go", "commit"}

// describedKeys are the settings that the report shows.
var describedKeys = slices.Concat(identityKeys, []string{"cc", "gogc", "gomemlimit"})

// mostMachines keeps a report readable, and its cost linear.
const mostMachines = 64

// topic is what the results in one chart or table row have in common.
func topic(r *benchfmt.Result) string {
	if familyOf(r) != other {
		return string(r.Name.Base()) + " " + benchfile.Part(r.Name, "workload")
	}
	return r.GetConfig("pkg") + " " + r.Name.String()
}

// byTopic splits results into those that are about the same.
func byTopic(results []*benchfmt.Result) [][]*benchfmt.Result {
	return slices.Concat(
		benchfile.GroupBy(only(results, func(r *benchfmt.Result) bool { return familyOf(r) != other }), ".name,/workload,/gomaxprocs"),
		benchfile.GroupBy(only(results, func(r *benchfmt.Result) bool { return familyOf(r) == other }), "pkg,.fullname"))
}

// A series is the results of one topic under one configuration.
type series struct {
	results []*benchfmt.Result
	setting string // what sets it apart from the topic's other series, the machine aside
}

// byConfiguration splits a topic wherever the samples of one benchmark differ in a setting.
// A build variant has a place within the topic's tables, so it splits nothing.
func byConfiguration(results []*benchfmt.Result) (all []series) {
	var keys []string
	for _, samples := range benchfile.GroupBy(results, ".fullname,variant") {
		keys = append(keys, benchfile.Varying(samples)...)
	}
	keys = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(keys))), func(key string) bool { return slices.Contains(identityKeys, key) })
	index := map[string]int{}
	for _, r := range results {
		setting := benchfile.Describe(r, keys)
		key := fmt.Sprintln(benchfile.Describe(r, identityKeys), r.GetConfig("pkg"), benchfile.WorkloadHash(r), setting)
		if _, seen := index[key]; !seen {
			index[key], all = len(all), append(all, series{setting: setting})
		}
		all[index[key]].results = append(all[index[key]].results, r)
	}
	return all
}

func sortIntoMachines(files []*benchfile.File) (machines []*machine, err error) {
	for _, file := range files {
		for _, results := range byTopic(file.Results) {
			for _, s := range byConfiguration(results) {
				at := slices.IndexFunc(machines, func(m *machine) bool { return m.accepts(s) })
				if at < 0 {
					at, machines = len(machines), append(machines, &machine{topics: map[string]bool{}, config: map[string]string{}})
				}
				if len(machines) > mostMachines {
					return nil, fmt.Errorf("%s: %s is under more than the limit of %d configurations, one being: %s",
						file.Name, s.results[0].Name, mostMachines, cmp.Or(s.setting, benchfile.Describe(s.results[0], identityKeys)))
				}
				machines[at].add(filepath.Base(file.Name), s)
			}
		}
	}
	if len(machines) > 1 {
		for i, m := range machines {
			m.label = joinWords(fmt.Sprintf("#%d %s", i+1, cmp.Or(m.config["cpu"], m.files[0])), m.setting)
		}
	}
	return machines, nil
}

func (m *machine) accepts(s series) bool {
	first := s.results[0]
	differs := func(key string) bool {
		ours, theirs := m.config[key], first.GetConfig(key)
		unstated := (ours == "" || theirs == "") && (key == "go" || key == "commit") // go test prints neither
		return ours != theirs && !unstated
	}
	return m.setting == s.setting && !m.topics[topic(first)] && !slices.ContainsFunc(identityKeys, differs)
}

func (m *machine) add(file string, s series) {
	if !slices.Contains(m.files, file) {
		m.files = append(m.files, file)
	}
	m.results, m.setting = append(m.results, s.results...), s.setting
	m.topics[topic(s.results[0])] = true
	for _, r := range s.results {
		for _, key := range describedKeys {
			m.config[key] = cmp.Or(m.config[key], r.GetConfig(key))
		}
	}
}

func (m *machine) of(f family) []*benchfmt.Result {
	return only(m.results, func(r *benchfmt.Result) bool { return familyOf(r) == f })
}

func only(results []*benchfmt.Result, keep func(*benchfmt.Result) bool) []*benchfmt.Result {
	return slices.DeleteFunc(slices.Clone(results), func(r *benchfmt.Result) bool { return !keep(r) })
}
