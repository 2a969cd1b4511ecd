package compare

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// rowsOfShard returns the rows that a shard runs, and a digest of the input to that choice.
//
// A hash of each row's name gives its default shard. Then as few rows as possible are reassigned,
// so that every shard has an equal share of the touched rows and of the other rows. Shards on
// different machines may see different rows and so disagree on the reassignments. A reassigned
// row therefore also runs on its default shard, as a backup.
func rowsOfShard(rows []plan.Row, shard verdict.Shard) (selected []plan.Row, view string) {
	owners := map[verdict.ID]int{}
	digest := sha256.New()
	for _, touched := range []bool{true, false} {
		alike := seq.Filter(rows, func(r plan.Row) bool { return (r.Status == plan.Touched) == touched })
		ids := seq.Map(alike, func(r plan.Row) verdict.ID { return r.ID })
		slices.SortFunc(ids, verdict.ID.Compare)
		fmt.Fprintln(digest, ids)
		assignEvenly(ids, shard.Count, owners)
	}

	self := shard.Index - 1 // Index counts from 1
	for _, r := range rows {
		r.Backup = owners[r.ID] != self
		if !r.Backup || defaultShard(r.ID, shard.Count) == self {
			selected = append(selected, r)
		}
	}
	return selected, fmt.Sprintf("%.8x", digest.Sum(nil))
}

// assignEvenly records a shard for each id in owners: its default shard, unless that is full.
func assignEvenly(ids []verdict.ID, shards int, owners map[verdict.ID]int) {
	capacity := map[int]int{}
	for i := range ids {
		capacity[i%shards]++
	}
	var overflow []verdict.ID
	for _, id := range ids {
		owner := defaultShard(id, shards)
		if capacity[owner] == 0 {
			overflow = append(overflow, id)
			continue
		}
		owners[id] = owner
		capacity[owner]--
	}
	owner := 0
	for _, id := range overflow {
		for capacity[owner] == 0 {
			owner++
		}
		owners[id] = owner
		capacity[owner]--
	}
}

// defaultShard hashes id to a shard, counted from 0.
func defaultShard(id verdict.ID, shards int) int {
	digest := sha256.Sum256([]byte(id.Package + " " + id.Name))
	return int(binary.BigEndian.Uint64(digest[:]) % uint64(shards))
}

// separateBackups moves the backup rows from m.Rows to m.Backups, and clears the verdicts of the sampled ones.
func (m *Measured) separateBackups() {
	rows := []verdict.Row{} // not nil, which would be null in JSON
	var plans []plan.Row
	for i, row := range m.Rows {
		if !m.Plans[i].Backup {
			rows = append(rows, row)
			plans = append(plans, m.Plans[i])
			continue
		}
		if row.Sampled() {
			row.Verdict = verdict.NotCompared
		}
		m.Backups = append(m.Backups, row)
	}
	m.Rows = rows
	m.Plans = plans
}
