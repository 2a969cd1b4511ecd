package suite

import (
	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
)

// Config returns the configuration lines of a benchmark file for rows: the machine and each workload's hash.
func Config(rows []Row) []benchfmt.Config {
	config := benchfile.Machine()
	for _, w := range WorkloadsOf(rows) {
		config = append(config, benchfile.Setting(benchfile.WorkloadKey(w.Name), w.Hash()))
	}
	return config
}
