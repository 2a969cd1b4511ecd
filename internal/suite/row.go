package suite

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/boardbench/boardbench/impl"
)

// A Row is one benchmark: an implementation on a workload.
type Row struct {
	Workload Workload
	Impl     impl.Implementation
	Batch    int    // cases per call of the solver; 0 means all
	Threads  int    // goroutines that share each pass, on all CPUs; 0 means one, on one CPU
	IsStep   bool   // Impl is a step of the ladder
	Family   string // the benchmark family, if Batch and IsStep do not imply it
}

// Benchmark returns the row's benchmark name, without the prefix "Benchmark".
func (r Row) Benchmark() string {
	implied := ""
	if r.IsStep {
		implied = "Steps"
	} else if r.Batch > 0 {
		implied = "Batch"
	}
	name := string(r.Workload.Puzzle)
	return strings.ToUpper(name[:1]) + name[1:] + cmp.Or(r.Family, implied) + "/" + r.Path()
}

// Path returns the row's sub-benchmark name, such as "workload=live/impl=arena".
func (r Row) Path() string {
	if r.IsStep {
		return r.InputPath() + "/step=" + r.Impl.Name
	}
	return r.InputPath() + "/impl=" + r.Impl.Name
}

// InputPath returns the part of Path that names the input. Rows that share it do the same work and can be compared.
func (r Row) InputPath() string {
	path := "workload=" + r.Workload.Name
	if r.Batch > 0 {
		path += fmt.Sprint("/batch=", r.Batch)
	}
	if r.Threads > 0 {
		path += fmt.Sprint("/threads=", r.Threads)
	}
	return path + r.Workload.Parameters
}

// String names the row in messages.
func (r Row) String() string {
	return r.Impl.Name + " on " + r.Workload.String()
}
