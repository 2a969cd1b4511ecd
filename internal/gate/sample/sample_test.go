package sample

import (
	"cmp"
	"fmt"
	"testing"
	"time"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

func TestCommonN(t *testing.T) {
	const us, ms = 1e3, 1e6
	for about, test := range map[string]struct {
		old, current growth
		want         int
	}{
		"the benchtime":               {growth{perOp: us}, growth{perOp: us}, 10_000},
		"of the slower side":          {growth{perOp: us}, growth{perOp: 100 * us}, 100},
		"at least one op":             {growth{perOp: 90 * ms}, growth{perOp: 90 * ms}, 1},
		"ten times a timed set-up":    {growth{perOp: us, fixed: 5 * ms}, growth{perOp: us, fixed: 5 * ms}, 50_000},
		"a hundred times a new one":   {growth{perOp: us}, growth{perOp: us, fixed: 5 * ms}, 500_000},
		"but no more than go test":    {growth{perOp: us}, growth{perOp: us, fixed: 50 * ms}, 1_000_000},
		"longer with garbage":         {growth{perOp: us, bytes: 1000}, growth{perOp: us}, 30_000},
		"longer beside a slow set-up": {growth{perOp: us, setUp: 700 * ms}, growth{perOp: us, setUp: 700 * ms}, 50_000},
		"shorter if it pauses":        {growth{perOp: us, mostN: 500}, growth{perOp: us}, 500},
	} {
		test.old.mostN, test.current.mostN = cmp.Or(test.old.mostN, mostN), mostN
		if got := commonN(10*time.Millisecond, test.old, test.current); got != test.want {
			t.Errorf("%s: got %d, want %d", about, got, test.want)
		}
	}
}

func TestTheBudgetGoesToTheRowsThatItCanJudge(t *testing.T) {
	var rows []*Row
	for i, cost := range []time.Duration{time.Minute, time.Second, 2 * time.Second, time.Second} {
		subject := Subject{Package: new(build.Package)}
		rows = append(rows, &Row{Sides: [2]Subject{subject, subject}, N: 1 + i, Cost: cost})
	}
	rows[3].Alone = "it waits" // and so takes both lanes
	// Each row needs ten link orders.
	for budget, want := range map[time.Duration]string{time.Hour: "2341", time.Minute: "234", 20 * time.Second: "23", time.Second: ""} {
		s := &Sampler{Lanes: Lanes{0, 1}, Deadline: time.Now().Add(budget), Judge: &verdict.Comparison{Family: len(rows)}}
		got := ""
		for _, r := range s.affordable(rows) {
			got += fmt.Sprint(r.N)
		}
		if got != want {
			t.Errorf("in %v: got rows %s, want %s", budget, got, want)
		}
	}
}

func TestSidesTakeTurnsWithoutFavour(t *testing.T) {
	for coin, want := range []string{"[0 1 1 0 0 1]", "[1 0 0 1 1 0]"} {
		if got := fmt.Sprint(turns(3, coin)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
