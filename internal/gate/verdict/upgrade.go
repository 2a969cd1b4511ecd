package verdict

import (
	"fmt"
	"slices"
	"strings"
)

// earlierSamples are the fields of Samples that only earlier releases wrote. Merging writes them back unchanged.
type earlierSamples struct {
	// These are runs of four times as many ops, of a row that seemed to allocate more.
	LongerOld []Sample `json:"longer_old,omitempty"`
	LongerNew []Sample `json:"longer_new,omitempty"`
}

// upgrade fills in what earlier releases left out of their files, so that no other code has to tell those apart.
func (c *Comparison) upgrade() {
	// Without a digest, the number of rows to be sampled is all that shows whether shards saw the same rows.
	if c.Shard.Digest == "" {
		c.Shard.Digest = fmt.Sprint(c.Family, " rows")
	}
	for _, rows := range [][]Row{c.Rows, c.Backups} {
		for i, row := range rows {
			rows[i].leftOut = strings.HasSuffix(row.Note, "too long for the budget")
			if s := row.Samples; s != nil && len(s.LongerNew) > 0 {
				s.longer = Pairs{Old: s.LongerOld, New: slices.Clone(s.LongerNew)}
				s.longer.New[0].N = 4 // no sample had an N, which counts as 1
			}
		}
	}
}
