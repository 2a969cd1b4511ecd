package burst

import (
	"testing"

	"github.com/boardbench/boardbench/internal/suite"
)

func TestPassIsSplitOnlyBetweenBatches(t *testing.T) {
	if got := minChunkSize(suite.Row{Batch: 32}, 2048); got != 32 {
		t.Errorf("a row in batches of 32 is divided into multiples of %d", got)
	}
}
