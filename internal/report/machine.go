package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/suite/rank"
)

// A machine is results that may share a table. Samples of one figure always
// come from one file, because two computers can describe themselves alike.
type machine struct {
	label   string // "" if it is the only one
	files   []string
	results []*benchfmt.Result
}

var identityKeys = []string{"cpu", "goos", "goarch", "go", "commit"}

func identity(r *benchfmt.Result) string {
	var values []string
	for _, key := range identityKeys {
		values = append(values, r.GetConfig(key))
	}
	return strings.Join(values, "\n")
}

// topic is what the results in one chart or table row have in common.
func topic(r *benchfmt.Result) string {
	if workload := benchfile.Part(r.Name, "workload"); workload != "" {
		return string(r.Name.Base()) + " " + workload
	}
	return r.GetConfig("pkg") + " " + r.Name.String()
}

// setting is what may not differ between the samples of one figure.
func setting(r *benchfmt.Result) string {
	threads := ""
	if _, parts := r.Name.Parts(); len(parts) > 0 && parts[len(parts)-1][0] == '-' {
		threads = string(parts[len(parts)-1])
	}
	hash := ""
	if benchfile.Part(r.Name, "workload") != "" {
		hash = benchfile.WorkloadHash(r) + r.GetConfig("pkg")
	}
	return strings.Join([]string{identity(r), topic(r), threads, hash}, "\n")
}

func readMachines(paths []string) ([]*machine, error) {
	var machines []*machine
	for _, path := range paths {
		results, err := benchfile.ReadFile(path)
		if err != nil {
			return nil, err
		}
		for _, group := range benchfile.GroupBy(results, setting) {
			at := slices.IndexFunc(machines, func(m *machine) bool { return m.accepts(group[0]) })
			if at < 0 {
				at, machines = len(machines), append(machines, new(machine))
			}
			machines[at].add(filepath.Base(path), group)
		}
	}
	if len(machines) > 1 {
		for i, m := range machines {
			m.label = fmt.Sprintf("#%d %s", i+1, cmp.Or(m.config("cpu"), m.files[0]))
		}
	}
	return machines, nil
}

func (m *machine) accepts(r *benchfmt.Result) bool {
	wanted := topic(r)
	differs := func(key string) bool {
		ours, theirs := m.config(key), r.GetConfig(key)
		unstated := (ours == "" || theirs == "") && (key == "go" || key == "commit") // go test prints neither
		return ours != theirs && !unstated
	}
	return !slices.ContainsFunc(identityKeys, differs) && !slices.ContainsFunc(m.results, func(other *benchfmt.Result) bool { return topic(other) == wanted })
}

func (m *machine) add(file string, results []*benchfmt.Result) {
	if !slices.Contains(m.files, file) {
		m.files = append(m.files, file)
	}
	m.results = append(m.results, results...)
}

func (m *machine) config(key string) string {
	for _, r := range m.results {
		if value := r.GetConfig(key); value != "" {
			return value
		}
	}
	return ""
}

// A family is a kind of benchmark with a section of its own.
type family int

const (
	other family = iota
	throughput
	latencies
	batches
	threads
)

func (m *machine) of(f family) []*benchfmt.Result {
	return slices.DeleteFunc(slices.Clone(m.results), func(r *benchfmt.Result) bool { return familyOf(r) != f })
}

// familyOf goes by what a result holds as well as by its name, so that a chart gets only figures it can draw.
func familyOf(r *benchfmt.Result) family {
	has := func(unit string) bool {
		value, _ := benchfile.Value(r, unit)
		return drawable(value)
	}
	puzzle := rank.PuzzleOf(r)
	if puzzle == "" || benchfile.Part(r.Name, "impl") == "" || benchfile.Part(r.Name, "workload") == "" {
		return other
	}
	switch suffix := string(r.Name.Base()[len(puzzle):]); {
	case suffix == "" && has("ns/case"):
		return throughput
	case suffix == "Latency" && has("max-ns"):
		return latencies
	case suffix == "Batch" && has("ns/case") && drawable(numberIn(r, "batch")):
		return batches
	case suffix == "Threads" && has("ns/case") && drawable(numberIn(r, "threads")):
		return threads
	}
	return other
}

func drawable(value float64) bool { return 1e-6 < value && value < 1e18 }

func numberIn(r *benchfmt.Result, key string) float64 {
	n, _ := strconv.Atoi(benchfile.Part(r.Name, key))
	return float64(n)
}
