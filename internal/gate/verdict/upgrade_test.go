package verdict_test

import (
	"fmt"
	"strings"
	"testing"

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
