package verdict

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/testenv"
)

func TestMergeRefusesAMissingOrRepeatedRow(t *testing.T) {
	whole := simulate(rand.New(rand.NewPCG(7, 7)), 0, 0, 0)
	rows := slices.Concat(whole.Rows, []Row{{ID: ID{Name: "far"}, Verdict: Same, Untouched: true}})
	roster := []ID{rows[0].ID, rows[1].ID, rows[2].ID, rows[3].ID}
	for _, test := range []struct {
		second []Row
		roster []ID
		want   string
	}{
		{rows[2:], roster, ""},
		{rows[1:], roster, "the row 1 of  is there twice"},
		{rows[2:3], roster, "the row far of  is missing"},
		{rows[3:], nil, "3 rows were to be sampled, and 2 were"}, // shards without a roster
	} {
		var paths []string
		for i, part := range [][]Row{rows[:2], test.second} {
			shard := *whole
			shard.Shard, shard.Rows, shard.Roster = &Shard{i + 1, 2}, part, test.roster
			text, err := json.Marshal(shard)
			if err != nil {
				t.Fatal(err)
			}
			paths = append(paths, testenv.Write(t, t.TempDir(), "shard.json", string(text)))
		}
		if _, err := Merge(paths); (err == nil) != (test.want == "") || (err != nil && !strings.Contains(err.Error(), test.want)) {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}

// Release 9a5c0fb wrote these files.
func TestShardsOfTheFirstReleaseStillMerge(t *testing.T) {
	c, err := Merge([]string{"testdata/released/2.json", "testdata/released/1.json"})
	if err != nil {
		t.Fatal(err)
	}
	c.Judge()
	if got, want := c.verdicts(), "Work:slower Added:added Steady:same Gone:removed"; got != want || !c.Regression {
		t.Errorf("got %s, want %s", got, want)
	}
	files, err := benchfile.ReadFiles([]string{"testdata/released/old.txt", "testdata/released/new.txt"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	saved, err := FromFiles(files[0], files[1], benchfile.Pattern{nil})
	if err != nil {
		t.Fatal(err)
	}
	if saved.Judge(); saved.verdicts() != "Work-2:slower" {
		t.Errorf("its samples give %s", saved.verdicts())
	}
}
