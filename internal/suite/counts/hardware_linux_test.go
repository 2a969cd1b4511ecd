package counts

import (
	"errors"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/boardbench/boardbench/impl/all"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite"
)

// Virtual machines seldom have hardware counters, so this test counts software events instead.
func TestCountEvents(t *testing.T) {
	rows, err := suite.Selection{Workloads: []string{"live"}, Impls: []string{"structs"}}.Rows(all.Implementations())
	if err != nil {
		t.Fatal(err)
	}
	clock := event{unix.PERF_TYPE_SOFTWARE, unix.PERF_COUNT_SW_TASK_CLOCK}
	dummy := event{unix.PERF_TYPE_SOFTWARE, unix.PERF_COUNT_SW_DUMMY} // always 0
	got, err := countEvents(rows, clock, dummy, ui.Progress{})
	if _, unavailable := errors.AsType[UnavailableError](err); unavailable {
		t.Skip(err)
	}
	if err != nil || len(got) != 1 || got[0].Instructions <= 0 || got[0].Mispredicts != 0 {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := countEvents(rows, dummy, dummy, ui.Progress{}); !errors.As(err, new(UnavailableError)) {
		t.Errorf("a counter that stays at 0 gives %v", err)
	}
}

func TestMultiplexedCountIsScaledOrRejected(t *testing.T) {
	before := reading{Count: 50, Enabled: 10, Running: 10}
	for _, test := range []struct {
		after   reading
		want    float64
		wantErr bool
	}{
		{after: reading{Count: 650, Enabled: 110, Running: 110}, want: 600},
		{after: reading{Count: 650, Enabled: 110, Running: 85}, want: 800},
		{after: reading{Count: 650, Enabled: 110, Running: 30}, wantErr: true},
		{after: reading{Count: 50, Enabled: 110, Running: 10}, wantErr: true},
	} {
		got, err := test.after.since(before)
		if got != test.want || (err != nil) != test.wantErr {
			t.Errorf("%+v: got %v, %v; want %v", test.after, got, err, test.want)
		}
	}
}
