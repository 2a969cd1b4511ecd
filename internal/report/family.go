package report

import (
	"strconv"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/suite/rank"
)

// A family is a kind of benchmark with a section of its own.
type family int

const (
	other family = iota
	throughput
	ladders
	latencies
	batches
	threads
)

// familyOf goes by what a result holds as well as by its name, so that a chart gets only figures it can draw.
func familyOf(r *benchfmt.Result) family {
	has := func(unit string) bool {
		value, _ := benchfile.Value(r, unit)
		return drawable(value)
	}
	puzzle := rank.PuzzleOf(r)
	if puzzle == "" || benchfile.Part(r.Name, "workload") == "" {
		return other
	}
	switch suffix := string(r.Name.Base()[len(puzzle):]); {
	case suffix == "Steps" && has("ns/case") && benchfile.Part(r.Name, "step") != "" && benchfile.Part(r.Name, "batch") == "":
		return ladders
	case benchfile.Part(r.Name, "impl") == "":
		return other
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
