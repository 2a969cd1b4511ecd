package verdict

import (
	"fmt"
	"strings"
)

// upgrade fills in what earlier releases left out of their files, so that no other code has to tell those apart.
func (c *Comparison) upgrade() {
	// Without a digest, the number of rows to be sampled is all that shows whether shards saw the same rows.
	if c.Shard.Digest == "" {
		c.Shard.Digest = fmt.Sprint(c.Family, " rows")
	}
	for i, row := range c.Rows {
		c.Rows[i].leftOut = strings.HasSuffix(row.Note, "too long for the budget")
	}
}
