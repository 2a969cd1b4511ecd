package suite

import (
	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
)

// Config returns the head of a benchmark file for rows: the machine, and each workload's hash.
func Config(rows []Row) []benchfmt.Config {
	config := benchfile.Machine()
	for i, row := range rows {
		if w := row.Workload; i == 0 || w.Name != rows[i-1].Workload.Name {
			config = append(config, benchfile.Setting(benchfile.WorkloadKey(w.Name), w.Hash()))
		}
	}
	return config
}
