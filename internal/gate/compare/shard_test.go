package compare

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/testenv"
)

// shardFile writes what a shard would that sees rows, and returns how many it samples as its own.
func shardFile(t *testing.T, rows []plan.Row, shard verdict.Shard) (path string, sampled int) {
	t.Helper()
	m := &Match{session: &Session{Options: Options{Shard: &shard}}, Header: verdict.Comparison{Version: verdict.Version, Method: verdict.Paired}}
	m.setPlans(rows)
	measured, one := Measured{&m.Header, m.Plans}, [][]verdict.Sample{{{Ns: 1}}}
	for _, r := range m.Plans {
		row := verdict.Row{ID: r.ID, Verdict: verdict.Same, Untouched: true}
		if r.Status == plan.Touched {
			row = verdict.Row{ID: r.ID, Samples: &verdict.Samples{Old: one, New: one}}
		}
		measured.Rows = append(measured.Rows, row)
	}
	measured.setBackupsAside()
	text, err := json.Marshal(measured.Comparison)
	if err != nil {
		t.Fatal(err)
	}
	return testenv.Write(t, t.TempDir(), "shard.json", string(text)), measured.Count(verdict.Row.Sampled)
}

func TestShardsAreEvenAndMergeWhateverTheirMachines(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for trial := range 40 {
		var common []plan.Row
		for i := range 1 + random.IntN(30) {
			common = append(common, plan.Row{ID: verdict.ID{Name: fmt.Sprint("Common/", i)}, Status: []plan.Status{plan.Touched, plan.Untouched}[random.IntN(2)]})
		}
		count, alike := 2+random.IntN(3), trial%2 == 0
		var paths []string
		var shares []int
		for index := range count {
			rows := slices.Clone(common)
			for i := 0; i < 3 && !alike; i++ { // rows that a CPU has, lacks, or runs other code for
				rows = append(rows, plan.Row{ID: verdict.ID{Name: fmt.Sprint("AVX/", 2*i+random.IntN(2))}, Status: []plan.Status{plan.Touched, plan.Untouched}[random.IntN(2)]})
			}
			path, sampled := shardFile(t, rows, verdict.Shard{Index: index + 1, Count: count})
			paths, shares = append(paths, path), append(shares, sampled)
		}
		merged, err := verdict.Merge(paths)
		if err != nil || alike && slices.Max(shares)-slices.Min(shares) > 1 {
			t.Fatalf("trial %d: the shards sampled %v: %v", trial, shares, err)
		}
		for _, r := range common {
			if got := merged.Filter(func(row verdict.Row) bool { return row.ID == r.ID }); len(got) != 1 || got[0].Sampled() != (r.Status == plan.Touched) {
				t.Errorf("trial %d: %s is %+v", trial, r.Name, got)
			}
		}
	}
}
