package sweep

import (
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/boardbench/boardbench/impl/all"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/collector"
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
				suite.BenchmarkWith(b, setting.Row(row).Path(), row, func(b *testing.B, r *suite.Runner) error {
					return collections(b, collector.NewSampler(r, setting))
				})
			}
		}
	}
}

func collections(b *testing.B, s *collector.Sampler) error {
	pacer := heap.NewPacer()
	defer pacer.Restore()
	defer runtime.KeepAlive(collector.NewLiveHeap(s.LiveHeap))
	var total collector.Sample
	b.ReportAllocs()
	for range b.N { // not b.Loop, as the time of Prepare has to count when N is chosen
		s.Prepare(pacer)
		sample := s.Take(collector.Limits{MinTime: 20 * time.Millisecond, MaxTime: time.Minute}, func() {})
		total = total.Plus(sample)
	}
	return s.Report(b.ReportMetric, total)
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
		suite.Benchmark(b, row.Path(), row)
	}
}
