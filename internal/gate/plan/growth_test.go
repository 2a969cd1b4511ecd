package plan

import (
	"cmp"
	"testing"
	"time"
)

func TestCommonN(t *testing.T) {
	const us, ms = 1e3, 1e6
	for about, test := range map[string]struct {
		old, current growth
		want         int
	}{
		"the benchtime":             {growth{perOp: us}, growth{perOp: us}, 10_000},
		"the slower side decides":   {growth{perOp: us}, growth{perOp: 100 * us}, 100},
		"at least one op":           {growth{perOp: 90 * ms}, growth{perOp: 90 * ms}, 1},
		"10x a fixed cost":          {growth{perOp: us, fixed: 5 * ms}, growth{perOp: us, fixed: 5 * ms}, 50_000},
		"100x a new fixed cost":     {growth{perOp: us}, growth{perOp: us, fixed: 5 * ms}, 500_000},
		"no longer than go test":    {growth{perOp: us}, growth{perOp: us, fixed: 50 * ms}, 1_000_000},
		"longer if it allocates":    {growth{perOp: us, bytes: 1000}, growth{perOp: us}, 30_000},
		"longer with slow set-up":   {growth{perOp: us, setUp: 700 * ms}, growth{perOp: us, setUp: 700 * ms}, 50_000},
		"shorter with untimed work": {growth{perOp: us, maxN: 500}, growth{perOp: us}, 500},
	} {
		test.old.maxN = cmp.Or(test.old.maxN, maxN)
		test.current.maxN = maxN
		if got := commonN(10*time.Millisecond, test.old, test.current); got != test.want {
			t.Errorf("%s: got %d, want %d", about, got, test.want)
		}
	}
}
