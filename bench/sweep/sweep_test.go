package sweep

import (
	"runtime"
	"runtime/debug"
	"slices"
	"testing"
	"time"

	"github.com/boardbench/boardbench/impl/all"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/collector"
	"github.com/boardbench/boardbench/internal/suite/gotest"
	"github.com/boardbench/boardbench/internal/suite/heap"
	"github.com/boardbench/boardbench/internal/suite/sweep"
)

func BenchmarkSharkBatch(b *testing.B)  { largeBatches(b, "live") }
func BenchmarkStacksBatch(b *testing.B) { largeBatches(b, "short") }

func BenchmarkSharkCases(b *testing.B)  { run(b, varied(b, "cases", "live")) }
func BenchmarkStacksCases(b *testing.B) { run(b, varied(b, "cases", "short")) }

func BenchmarkSharkDepth(b *testing.B)   { run(b, varied(b, "depth", "live")) }
func BenchmarkStacksSize(b *testing.B)   { run(b, varied(b, "size", "mixed")) }
func BenchmarkStacksPieces(b *testing.B) { run(b, varied(b, "pieces", "mixed")) }

// BenchmarkSharkGC differs from all others in that an iteration is several collections,
// which can take seconds. Its ns/op is still that of one pass.
func BenchmarkSharkGC(b *testing.B) {
	for _, size := range []collector.Size{0, 256 << 20} {
		for _, gogc := range []collector.GOGC{100, 400, heap.Off} {
			for _, row := range rowsOf(b, "live", "structs", "arena") {
				setting := collector.Setting{GOGC: gogc, LiveHeap: size}
				gotest.BenchmarkWith(b, setting.Row(row).Path(), row, func(b *testing.B, r *suite.Runner) error {
					return collections(b, r, setting)
				})
			}
		}
	}
}

func collections(b *testing.B, r *suite.Runner, setting collector.Setting) error {
	defer runtime.KeepAlive(heap.NewLiveHeap(uint64(setting.LiveHeap)))
	allocated := heap.AllocatedBy(r.Pass)
	cycles := uint64(0)
	if allocated.Objects > 0 && setting.GOGC != heap.Off {
		cycles = collector.MinCollections
	}
	defer debug.SetGCPercent(debug.SetGCPercent(int(setting.GOGC)))

	var total sample
	b.ReportAllocs()
	for range b.N { // not b.Loop, as the untimed work has to count when N is chosen
		if cycles > 0 {
			new(sample).add(r, 1, 0) // so that the timed passes start with a cycle
		} else if allocated.Objects > 0 {
			debug.FreeOSMemory() // a program that never collects gets every page fresh from the OS
		}
		total.add(r, cycles, 20*time.Millisecond)
	}
	cases := len(r.Answers())
	b.ReportMetric(float64(total.time)/float64(total.passes), "ns/op")
	b.ReportMetric(float64(total.time)/float64(total.passes*cases), "ns/case")
	suite.ReportAllocations(b.ReportMetric, allocated, 1, cases)
	suite.ReportCollector(b.ReportMetric, total.work, float64(total.passes*cases))
	r.Report(b.ReportMetric)
	return r.Check()
}

// A sample is a number of passes, and their cost.
type sample struct {
	passes int
	time   time.Duration
	work   heap.Work
}

// add adds passes that take at least minTime and have at least so many collections.
func (s *sample) add(r *suite.Runner, cycles uint64, minTime time.Duration) {
	meter := heap.NewMeter(1)
	before, start := meter.Read(), time.Now()
	var work heap.Work
	for ; work.Collections < cycles || time.Since(start) < minTime; work = meter.Read().Minus(before) {
		r.Pass()
		s.passes++
	}
	s.time += time.Since(start)
	s.work = s.work.Plus(work)
}

func rowsOf(b *testing.B, workload string, impls ...string) []suite.Row {
	if testing.Short() {
		b.Skip("-short runs only the main comparison")
	}
	rows, err := suite.Selection{Workloads: []string{workload}, Impls: impls}.Rows(all.Implementations())
	if err != nil {
		b.Fatal(err)
	}
	return rows
}

func varied(b *testing.B, key, workload string) []suite.Row {
	rows, err := sweep.Named(key).Vary(rowsOf(b, workload), true)
	if err != nil {
		b.Fatal(err)
	}
	return rows
}

// largeBatches runs those that need more cases than the workload has. Package bench has the others.
func largeBatches(b *testing.B, workload string) {
	isUnvaried := func(row suite.Row) bool { return row.Workload.Parameters == "" }
	run(b, slices.DeleteFunc(varied(b, "batch", workload), isUnvaried))
}

func run(b *testing.B, rows []suite.Row) {
	for _, row := range rows {
		gotest.Benchmark(b, row.Path(), row)
	}
}
