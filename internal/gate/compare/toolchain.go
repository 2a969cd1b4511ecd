package compare

import (
	"cmp"
	"fmt"
	"go/version"

	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/side"
)

// markUnusedToolchains looks for a toolchain line that has changed while both sides got the same Go. If
// only GOTOOLCHAIN=local has kept the change from showing, no row of that module may pass as untouched.
func (m *Match) markUnusedToolchains(rows []plan.Row) {
	for i, r := range rows {
		old, current := r.Sides[side.Old].Package, r.Sides[side.New].Package
		if old == nil || current == nil || old.Toolchain.Version != current.Toolchain.Version {
			continue
		}
		used, before, after := current.Toolchain.Version, old.Toolchain.Named, current.Toolchain.Named
		if before == after {
			continue
		}
		m.Header.Warn(fmt.Sprintf("The toolchain line has changed, but both sides were built with %s. To measure that change, give --old-env GOTOOLCHAIN=%s --new-env GOTOOLCHAIN=%s.",
			used, cmp.Or(before, "local"), cmp.Or(after, "local")))
		bothAreOlder := version.Compare(before, used) < 0 && version.Compare(after, used) < 0
		if current.Toolchain.IsLocalOnly() && !bothAreOlder && (r.Status == plan.NotReached || r.Status == plan.Untouched) {
			rows[i].Status, rows[i].Note = plan.NotCompared, "GOTOOLCHAIN=local hides the change of toolchain"
		}
	}
}
