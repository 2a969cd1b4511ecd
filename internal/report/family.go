package report

import (
	"slices"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/suite/collector"
	"github.com/boardbench/boardbench/internal/suite/rank"
	"github.com/boardbench/boardbench/internal/suite/sweep"
)

// A family is a kind of benchmark with a section of its own. Its value follows the puzzle in a benchmark's name.
type family string

// The families. Each sweep is a family too.
const (
	other      family = "other"
	throughput family = ""
	ladders    family = "Steps"
	latencies  family = "Latency"
	memory     family = "Memory"
	collection family = collector.Family
)

// familyOf classifies r by its units as well as its name, so that a chart only gets values that it can draw.
func familyOf(r *benchfmt.Result) family {
	has := func(unit string) bool {
		value, _ := benchfile.Value(r, unit)
		return drawable(value)
	}
	puzzle := rank.PuzzleOf(r)
	if puzzle == "" || benchfile.Part(r.Name, "workload") == "" {
		return other
	}
	f := family(r.Name.Base()[len(puzzle):])
	hasPart := func(key string) bool { return benchfile.Part(r.Name, key) != "" }
	isSweep := func(d sweep.Dimension) bool { return f == family(d.Family) && d.SizeOf(r) > 0 }
	var fits bool
	switch {
	case f == latencies:
		fits = hasPart("impl") && has("max-ns")
	case !has("ns/case"):
	case f == ladders:
		fits = hasPart("step") && !hasPart("batch")
	case f == collection:
		hasSolver := hasPart("impl") || hasPart("step")
		fits = hasSolver && hasPart("heap") && hasPart("gogc") && !hasPart("batch")
	case !hasPart("impl"):
	default:
		fits = f == throughput || f == memory || slices.ContainsFunc(sweep.Dimensions(), isSweep)
	}
	if !fits {
		return other
	}
	return f
}

// drawable reports whether value fits on a logarithmic axis.
func drawable(value float64) bool { return 1e-6 < value && value < 1e18 }
