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

// writeShardResult writes the result file of a shard that sees rows.
// It returns the file's path and the number of sampled rows, not counting backups.
func writeShardResult(t *testing.T, rows []plan.Row, shard verdict.Shard) (path string, sampled int) {
	t.Helper()
	e := &Experiment{
		session: &Session{Options: Options{Shard: &shard}},
		Header:  verdict.Comparison{Version: verdict.Version, Method: verdict.Paired},
	}
	e.setPlans(rows)
	measured := Measured{Comparison: &e.Header, Plans: e.Plans}
	oneSample := [][]verdict.Sample{{{Ns: 1}}}
	for _, r := range e.Plans {
		row := verdict.Row{ID: r.ID, Verdict: verdict.Same, Untouched: true}
		if r.Status == plan.Touched {
			row = verdict.Row{ID: r.ID, Samples: &verdict.Samples{Old: oneSample, New: oneSample}}
		}
		measured.Rows = append(measured.Rows, row)
	}
	measured.separateBackups()
	text, err := json.Marshal(measured.Comparison)
	if err != nil {
		t.Fatal(err)
	}
	path = testenv.Write(t, t.TempDir(), "shard.json", string(text))
	return path, measured.Count(verdict.Row.Sampled)
}

// randomRow returns a row that is either touched or untouched.
func randomRow(random *rand.Rand, name string) plan.Row {
	statuses := []plan.Status{plan.Touched, plan.Untouched}
	return plan.Row{ID: verdict.ID{Name: name}, Status: statuses[random.IntN(2)]}
}

// machineSpecificRows returns rows whose presence and status vary, as they do for code that needs a CPU feature.
func machineSpecificRows(random *rand.Rand) []plan.Row {
	var rows []plan.Row
	for i := range 3 {
		name := fmt.Sprint("AVX/", 2*i+random.IntN(2))
		rows = append(rows, randomRow(random, name))
	}
	return rows
}

func TestShardsAreBalancedAndMergeAcrossMachines(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for trial := range 40 {
		var common []plan.Row
		for i := range 1 + random.IntN(30) {
			common = append(common, randomRow(random, fmt.Sprint("Common/", i)))
		}
		shards := 2 + random.IntN(3)
		sameMachines := trial%2 == 0

		paths := make([]string, shards)
		sampled := make([]int, shards)
		for i := range shards {
			rows := slices.Clone(common)
			if !sameMachines {
				rows = append(rows, machineSpecificRows(random)...)
			}
			paths[i], sampled[i] = writeShardResult(t, rows, verdict.Shard{Index: i + 1, Count: shards})
		}
		if sameMachines && slices.Max(sampled)-slices.Min(sampled) > 1 {
			t.Fatalf("trial %d: the shards are unbalanced: they sampled %v rows", trial, sampled)
		}

		merged, err := verdict.Merge(paths)
		if err != nil {
			t.Fatalf("trial %d: %v", trial, err)
		}
		for _, r := range common {
			got := merged.Filter(func(row verdict.Row) bool { return row.ID == r.ID })
			wantSampled := r.Status == plan.Touched
			if len(got) != 1 || got[0].Sampled() != wantSampled {
				t.Errorf("trial %d: %s is %+v, want one row with Sampled() = %t", trial, r.Name, got, wantSampled)
			}
		}
	}
}
