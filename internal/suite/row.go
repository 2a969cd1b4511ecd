package suite

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/boardbench/boardbench/impl"
)

// A Row is one thing to measure.
type Row struct {
	Workload Workload
	Impl     impl.Implementation
	Batch    int    // the cases in each call of the solver; 0 is all of them
	IsStep   bool   // Impl is a step of the ladder
	Family   string // of benchmarks, if Batch and IsStep do not imply it
}

// Benchmark returns the row's benchmark name, without "Benchmark".
func (r Row) Benchmark() string {
	implied := ""
	if r.IsStep {
		implied = "Steps"
	} else if r.Batch > 0 {
		implied = "Batch"
	}
	return r.Name(cmp.Or(r.Family, implied))
}

// Name is Benchmark for a family such as "Single", which follows the puzzle.
func (r Row) Name(family string) string {
	name := string(r.Workload.Puzzle)
	return strings.ToUpper(name[:1]) + name[1:] + family + "/" + r.Path()
}

// Path returns the row's part of a benchmark name.
func (r Row) Path() string {
	if r.IsStep {
		return r.InputPath() + "/step=" + r.Impl.Name
	}
	return r.InputPath() + "/impl=" + r.Impl.Name
}

// InputPath returns the start of Path. Rows that share it do the same work, and can be compared.
func (r Row) InputPath() string {
	path := "workload=" + r.Workload.Name
	if r.Batch > 0 {
		path += fmt.Sprint("/batch=", r.Batch)
	}
	return path + r.Workload.Parameters
}

// String names the row for people.
func (r Row) String() string {
	return r.Impl.Name + " on " + r.Workload.String()
}
