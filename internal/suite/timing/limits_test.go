package timing

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/boardbench/boardbench/impl/structs"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/collector"
	"github.com/boardbench/boardbench/internal/suite/heap"
)

func TestPassesThatDoNotFitAreRefused(t *testing.T) {
	if collector.HasMemoryLimit() {
		t.Skip("GOMEMLIMIT is set")
	}
	const gib = 1 << 30
	for _, test := range []struct {
		pass suite.PassCost
		gogc collector.GOGC
		want string
	}{
		{suite.PassCost{Bytes: gib}, heap.Off, "<nil>"},
		{suite.PassCost{Bytes: 1.5 * gib}, heap.Off, "6.0 GiB, which is over the heap limit"},
		{suite.PassCost{Bytes: 9 * gib}, 100, "<nil>"},
		{suite.PassCost{Time: 400 * time.Millisecond}, 100, "<nil>"},
		{suite.PassCost{Time: 10 * time.Second}, 100, "2m20s, which is over the budget"},
	} {
		limits := limitsOf(Options{}, 1, neverCollects(test.gogc))
		limits.budget = time.Second
		err := limits.check(make([]suite.Row, 2), func(suite.Row) suite.PassCost { return test.pass })
		if !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("%+v: got %v", test, err)
		}
	}
}

func TestEstimateIsCloseToWhatAPassAllocates(t *testing.T) {
	row := suite.Row{Workload: suite.Workloads()[0], Impl: structs.Implementation()}
	estimated := float64(row.EstimatePass().Bytes)
	actual := float64(heap.AllocatedBy(row.NewRunner().Pass).Bytes)
	if estimated < 0.75*actual || estimated > 1.25*actual {
		t.Errorf("estimated %.0f bytes, but a pass allocates %.0f", estimated, actual)
	}
}

func TestSettingsOfOneSizeAreInterleavedAsFarAsMemoryAllows(t *testing.T) {
	got := inMemory([]collector.Size{0, 1 << 30}, []collector.GOGC{100, 200, heap.Off})
	if want := "[[{100 0} {200 0} {off 0}] [{100 1GiB}] [{200 1GiB} {off 1GiB}]]"; fmt.Sprint(got) != want {
		t.Errorf("got %v", got)
	}
}
