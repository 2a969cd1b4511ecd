package verdict_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/testenv"
)

func writeShard(t *testing.T, c verdict.Comparison) (path string) {
	t.Helper()
	text, err := json.Marshal(c)
	if err != nil {
		t.Fatal(err)
	}
	return testenv.Write(t, t.TempDir(), "shard.json", string(text))
}

func TestMergeRefusesAMissingOrRepeatedRow(t *testing.T) {
	whole := &verdict.Comparison{Version: verdict.Version, Method: verdict.Paired, Family: 3}
	one := [][]verdict.Sample{{{Ns: 1}}}
	samples := &verdict.Samples{Old: one, New: one}
	var rows []verdict.Row
	for i := range whole.Family {
		rows = append(rows, verdict.Row{ID: verdict.ID{Name: fmt.Sprint(i)}, Samples: samples})
	}
	rows = append(rows, verdict.Row{ID: verdict.ID{Name: "far"}, Verdict: verdict.Same, Untouched: true})
	allRows := []verdict.ID{rows[0].ID, rows[1].ID, rows[2].ID, rows[3].ID}
	for _, test := range []struct {
		second  []verdict.Row
		allRows []verdict.ID
		want    string
	}{
		{rows[2:], allRows, ""},
		{rows[1:], allRows, "the row 1 of  is there twice"},
		{rows[2:3], allRows, "the row far of  is missing"},
		{rows[3:], nil, "3 rows were to be sampled, and 2 were"}, // shards that do not list all rows
	} {
		var paths []string
		for i, part := range [][]verdict.Row{rows[:2], test.second} {
			shard := *whole
			shard.Shard = &verdict.Shard{Index: i + 1, Count: 2}
			shard.Rows = part
			shard.AllRows = test.allRows
			paths = append(paths, writeShard(t, shard))
		}
		_, err := verdict.Merge(paths)
		wantErr := test.want != ""
		if (err != nil) != wantErr || !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}

// Release 9a5c0fb wrote these files.
func TestShardsOfTheFirstReleaseStillMerge(t *testing.T) {
	c, err := verdict.Merge([]string{"testdata/released/2.json", "testdata/released/1.json"})
	if err != nil {
		t.Fatal(err)
	}
	c = judge.Comparison(*c)
	if got, want := verdicts(c), "Work:slower Added:added Steady:same Gone:removed"; got != want || !c.Regression {
		t.Errorf("got %s, want %s", got, want)
	}
	files, err := benchfile.ReadFiles([]string{"testdata/released/old.txt", "testdata/released/new.txt"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	saved, err := verdict.FromFiles(files[0], files[1], benchfile.Pattern{nil})
	if err != nil {
		t.Fatal(err)
	}
	saved = judge.Comparison(*saved)
	if verdicts(saved) != "Work-2:slower" {
		t.Errorf("its samples give %s", verdicts(saved))
	}
}

func verdicts(c *verdict.Comparison) string {
	var all []string
	for _, row := range c.Rows {
		all = append(all, fmt.Sprint(row.Name, ":", row.Verdict))
	}
	return strings.Join(all, " ")
}

// The files are real output of scripts/calibrate, in version 1 of the format,
// which every later release must go on reading.
func TestRecordedSamples(t *testing.T) {
	for file, want := range map[string]string{
		"planted.json":   "Sort:same Map:slower Format:inconclusive Hash:same Recurse:slower Allocate:inconclusive",
		"unrelated.json": "Sort:inconclusive Map:same Format:same Hash:same Recurse:same Allocate:inconclusive",
	} {
		c, err := verdict.Merge([]string{"testdata/" + file})
		if err != nil {
			t.Fatal(err)
		}
		c = judge.Comparison(*c)
		if verdicts(c) != want || c.Regression != strings.Contains(want, "slower") {
			t.Errorf("%s: got %s, regression %v", file, verdicts(c), c.Regression)
		}
	}
}

func TestMergeAllowsLateRowsAndKeepsQuick(t *testing.T) {
	one := [][]verdict.Sample{{{Ns: 1}}}
	samples := &verdict.Samples{Old: one, New: one}
	var paths []string
	for i, rows := range [][]verdict.Row{
		{{ID: verdict.ID{Name: "planned"}, Samples: samples}},
		{{ID: verdict.ID{Name: "late"}, Samples: samples, TouchedLate: true}},
		{{
			ID:           verdict.ID{Name: "late and undersampled"},
			Verdict:      verdict.NotCompared,
			Undersampled: true,
			TouchedLate:  true,
		}},
		{{ID: verdict.ID{Name: "unchecked"}, Verdict: verdict.NotCompared, Unchecked: true}},
	} {
		paths = append(paths, writeShard(t, verdict.Comparison{
			Version: verdict.Version,
			Method:  verdict.Paired,
			Family:  1,
			Quick:   i == 1,
			Shard:   &verdict.Shard{Index: i + 1, Count: 4},
			Rows:    rows,
		}))
	}
	if c, err := verdict.Merge(paths); err != nil || !c.Quick || c.Family != 1 {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestMergeKeepsTheStrictestLimits(t *testing.T) {
	var paths []string
	for i, maxDoubt := range []*float64{nil, new(0.05), new(0.5)} {
		paths = append(paths, writeShard(t, verdict.Comparison{
			Version:    verdict.Version,
			Method:     verdict.Paired,
			MaxDoubt:   maxDoubt,
			BestEffort: i != 1,
			Shard:      &verdict.Shard{Index: i + 1, Count: 3},
			Rows: []verdict.Row{
				{ID: verdict.ID{Name: fmt.Sprint(i)}, Verdict: verdict.NotCompared, Unchecked: true},
			},
		}))
	}
	c, err := verdict.Merge(paths)
	if err != nil {
		t.Fatal(err)
	}
	if c.MaxDoubt == nil || *c.MaxDoubt != 0.05 || c.BestEffort {
		t.Errorf("got %+v", c)
	}
	if err := judge.Outcome(judge.Comparison(*c)); !strings.Contains(fmt.Sprint(err), "--max-doubt") {
		t.Errorf("the outcome is %v", err)
	}
}
