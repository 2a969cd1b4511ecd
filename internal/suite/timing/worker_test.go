package timing

import (
	"log"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/bitpack"
	"github.com/boardbench/boardbench/impl/structs"
	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/exit"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/burst"
	"github.com/boardbench/boardbench/internal/suite/collector"
	"github.com/boardbench/boardbench/internal/suite/heap"
	"github.com/boardbench/boardbench/internal/testenv"
	"github.com/boardbench/boardbench/puzzle/shark"
)

func isWorker() bool { return slices.Equal(os.Args[1:], []string{burst.WorkerArgument}) }

func TestMain(m *testing.M) {
	if !isWorker() {
		m.Run()
	} else if err := burst.Serve([]impl.Implementation{structs.Implementation(), wrongLater, crashing}); err != nil {
		log.Fatal(err)
	}
}

// A faultySolver allocates. In a worker, it calls fault with its answers after the first few calls.
type faultySolver struct {
	calls   int
	garbage []byte
	fault   func(dst []int)
}

func (f *faultySolver) Shark(dst []int, src []shark.Board) {
	f.garbage = make([]byte, 1<<10)
	bitpack.New().Shark(dst, src)
	if f.calls++; f.calls > 20 && isWorker() {
		f.fault(dst)
	}
}

func faulty(name string, fault func([]int)) impl.Implementation {
	return impl.Implementation{Name: name, NewShark: func() impl.SharkSolver { return &faultySolver{fault: fault} }}
}

var (
	wrongLater = faulty("wrong", func(dst []int) { dst[6]++ })
	crashing   = faulty("crashing", func([]int) { os.Exit(3) })
	brief      = Options{Rounds: 3, Length: burst.Length{Time: 8 * time.Millisecond}, Budget: time.Minute}
)

func rowOf(im impl.Implementation) suite.Row {
	return suite.Row{Workload: suite.Workloads()[0], Impl: im}
}

// mebibytesPerCycle returns how much a row allocates from one collection to the next.
func mebibytesPerCycle(samples []*benchfmt.Result) float64 {
	return *benchfile.Median(samples, "B/op") / cases / *benchfile.Median(samples, suite.CollectionsUnit) / (1 << 20)
}

func TestHeapOfTheCallerDoesNotPaceTheCollector(t *testing.T) {
	testenv.Need(t)
	if heap.GOGC() != 100 {
		t.Skip("GOGC is set")
	}
	defer runtime.KeepAlive(heap.NewLiveHeap(64 << 20))
	results, err := Measure(Targets([]suite.Row{rowOf(structs.Implementation())}), brief)
	if err != nil {
		t.Fatal(err)
	}
	// A test binary has about 3.5, and a busy machine moves that either way. This process's heap would give over 50.
	if got := mebibytesPerCycle(results); got > 16 {
		t.Errorf("a cycle has %.1f MiB, want far less than the caller's live heap", got)
	}
}

func TestSettingsPaceTheCollector(t *testing.T) {
	testenv.Slow(t)
	rows := []suite.Row{rowOf(structs.Implementation())}
	results, cutShort, err := MeasureSettings(rows, []collector.Size{0, 8 << 20}, []collector.GOGC{400, 1000}, brief)
	if err != nil || cutShort > 0 {
		t.Fatal(err, cutShort)
	}
	for i, samples := range benchfile.GroupBy(results, ".fullname") {
		// Each bound is about half of the usual figure, and above that of the next smaller setting.
		if got, want := mebibytesPerCycle(samples), []float64{6, 20, 22, 70}[i]; got < want {
			t.Errorf("%s: a cycle has %.1f MiB, want %v or more", samples[0].Name, got, want)
		}
	}
}

func TestFaultsInAWorkerEndTheRun(t *testing.T) {
	testenv.Need(t)
	for _, threads := range []int{0, 2} {
		for _, test := range []struct {
			im   impl.Implementation
			code int
			want string
		}{
			{wrongLater, 1, "to case 7 of shark/uniform"},
			{crashing, 2, "the process that times crashing on shark/uniform has ended"},
		} {
			row := rowOf(test.im)
			row.Threads = threads
			_, err := Measure(Targets([]suite.Row{row}), Options{Rounds: 1, Length: burst.Length{Passes: 30}})
			if exit.Code(err) != test.code || !strings.Contains(err.Error(), test.want) {
				t.Errorf("%s with %d threads: got %v", test.im.Name, threads, err)
			}
		}
	}
}
