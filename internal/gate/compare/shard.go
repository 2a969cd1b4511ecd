package compare

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// takeShard returns the rows of one shard, and a digest of what they were chosen by.
//
// A row's name alone gives it a home shard. As few rows as it takes move from there, so that
// each shard has an even part of the touched rows, and of the others. Shards on unlike machines
// may disagree on those moves, so a row that has moved stays at home too, as a backup.
func takeShard(rows []plan.Row, shard verdict.Shard) (mine []plan.Row, view string) {
	owners := map[verdict.ID]int{}
	digest := sha256.New()
	for _, touched := range []bool{true, false} {
		var ids []verdict.ID
		for _, r := range rows {
			if (r.Status == plan.Touched) == touched {
				ids = append(ids, r.ID)
			}
		}
		slices.SortFunc(ids, verdict.ID.Compare)
		fmt.Fprintln(digest, ids)
		deal(ids, shard.Count, owners)
	}
	for _, r := range rows {
		r.Backup = owners[r.ID] != shard.Index-1
		if !r.Backup || home(r.ID, shard.Count) == shard.Index-1 {
			mine = append(mine, r)
		}
	}
	return mine, fmt.Sprintf("%.8x", digest.Sum(nil))
}

func deal(ids []verdict.ID, shards int, owners map[verdict.ID]int) {
	room := map[int]int{}
	for i := range ids {
		room[i%shards]++
	}
	var moving []verdict.ID
	for _, id := range ids {
		if owner := home(id, shards); room[owner] > 0 {
			owners[id] = owner
			room[owner]--
		} else {
			moving = append(moving, id)
		}
	}
	owner := 0
	for _, id := range moving {
		for room[owner] == 0 {
			owner++
		}
		owners[id] = owner
		room[owner]--
	}
}

func home(id verdict.ID, shards int) int {
	digest := sha256.Sum256([]byte(id.Package + " " + id.Name))
	return int(binary.BigEndian.Uint64(digest[:]) % uint64(shards))
}

// setBackupsAside takes the backups out of the rows, and their verdicts off them.
func (m *Measured) setBackupsAside() {
	var rows []verdict.Row
	var plans []plan.Row
	for i, row := range m.Rows {
		switch {
		case !m.Plans[i].Backup:
			rows, plans = append(rows, row), append(plans, m.Plans[i])
		case row.Sampled():
			row.Verdict = verdict.NotCompared
			fallthrough
		default:
			m.Backups = append(m.Backups, row)
		}
	}
	m.Rows, m.Plans = append([]verdict.Row{}, rows...), plans
}
