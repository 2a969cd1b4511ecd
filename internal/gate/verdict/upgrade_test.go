package verdict_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/testenv"
)

// mergeWithoutDigests merges two shards as release 9a5c0fb wrote them. Each has a row that it had no time for.
func mergeWithoutDigests(t *testing.T, families ...int) (*verdict.Comparison, error) {
	t.Helper()
	const shard = `{"version": 1, "method": "layouts", "family": %d, "shard": {"index": %d, "count": 2}, "rows": [
		{"name": "Slow%[2]d", "verdict": "not compared", "note": "a pair takes 9s, too long for the budget"}]}`
	var paths []string
	for i, family := range families {
		paths = append(paths, testenv.Write(t, t.TempDir(), "shard.json", fmt.Sprintf(shard, family, i+1)))
	}
	return verdict.Merge(paths)
}

func TestRowThatOnlyItsNoteMarksAsLeftOutIsCounted(t *testing.T) {
	c, err := mergeWithoutDigests(t, 2, 2)
	if err != nil || verdicts(c) != "Slow1:not compared Slow2:not compared" {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestShardsWithoutDigestsMustAgreeOnTheirFamily(t *testing.T) {
	if _, err := mergeWithoutDigests(t, 2, 3); !strings.Contains(fmt.Sprint(err), "not shards of one comparison") {
		t.Errorf("got %v", err)
	}
}

func TestLongerRunsStillExcuseOneTimeAllocationsAfterTwoMerges(t *testing.T) {
	const shard = `{"version": 1, "method": "layouts", "family": 1, "rows": [{"name": "Fill", "samples": {
		"old": [[{"ns": 1, "bytes": 0}]], "new": [[{"ns": 1, "bytes": 200}]],
		"longer_old": [{"ns": 1, "bytes": 0}], "longer_new": [{"ns": 1, "bytes": %d}]}}]}`
	for longer, want := range map[int]bool{50: false, 58: true} {
		path := testenv.Write(t, t.TempDir(), "shard.json", fmt.Sprintf(shard, longer))
		for range 2 {
			c, err := verdict.Merge([]string{path})
			if err != nil {
				t.Fatal(err)
			}
			if got := judge.Comparison(*c).Rows[0].AllocsRose; got != want {
				t.Errorf("200 B/op, and %d in the longer run: got %v", longer, got)
			}
			path = writeShard(t, *c)
		}
	}
}
