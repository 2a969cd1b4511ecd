// Package resultfile adds the suite's conventions to results in the Go benchmark format.
package resultfile

import (
	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/suite"
)

// Config returns the configuration lines of a benchmark file for rows: the machine and each workload's hash.
func Config(rows []suite.Row) []benchfmt.Config {
	config := benchfile.Machine()
	for _, w := range suite.WorkloadsOf(rows) {
		config = append(config, benchfile.Setting(benchfile.WorkloadKey(w.Name), w.Hash()))
	}
	return config
}
