package counts

import (
	"errors"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/boardbench/boardbench/impl/all"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite"
)

// Virtual machines seldom have hardware counters, so the kernel's own count of nanoseconds stands in.
func TestEventsAreCountedForEachCase(t *testing.T) {
	rows, err := suite.Selection{Workloads: []string{"live"}, Impls: []string{"structs"}}.Rows(all.Implementations())
	if err != nil {
		t.Fatal(err)
	}
	clock, never := event{unix.PERF_TYPE_SOFTWARE, unix.PERF_COUNT_SW_TASK_CLOCK}, event{unix.PERF_TYPE_SOFTWARE, unix.PERF_COUNT_SW_DUMMY}
	got, err := byEvents(rows, clock, never, ui.Progress{})
	if _, unavailable := errors.AsType[Unavailable](err); unavailable {
		t.Skip(err)
	}
	if err != nil || len(got) != 1 || got[0].Instructions <= 0 || got[0].Mispredicts != 0 {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := byEvents(rows, never, never, ui.Progress{}); !errors.As(err, new(Unavailable)) {
		t.Errorf("a counter that stays at 0 gives %v", err)
	}
}

func TestASharedCounterIsScaledOrRefused(t *testing.T) {
	before := reading{50, 10, 10}
	for after, want := range map[reading]float64{{650, 110, 110}: 600, {650, 110, 85}: 800, {650, 110, 30}: 0, {50, 110, 10}: 0} {
		if got, err := after.since(before); got != want || (err != nil) != (want == 0) {
			t.Errorf("%v: got %v, %v; want %v", after, got, err, want)
		}
	}
}
