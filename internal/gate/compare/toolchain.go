package compare

import (
	"cmp"
	"go/version"

	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/side"
)

// markUnusedToolchains warns if a module's toolchain line changed but both sides were built with the same Go.
// If GOTOOLCHAIN=local is the only reason, it marks the module's untouched rows as not compared.
func (e *Experiment) markUnusedToolchains(rows []plan.Row) {
	for i, r := range rows {
		old, current := r.Sides[side.Old].Package, r.Sides[side.New].Package
		if old == nil || current == nil || old.Toolchain.Version != current.Toolchain.Version {
			continue
		}
		oldLine, newLine := old.Toolchain.Requested, current.Toolchain.Requested
		if oldLine == newLine {
			continue
		}
		used := current.Toolchain.Version
		e.warnf("The toolchain line has changed, but both sides were built with %s. "+
			"To measure that change, give --old-env GOTOOLCHAIN=%s --new-env GOTOOLCHAIN=%s.",
			used, cmp.Or(oldLine, "local"), cmp.Or(newLine, "local"))

		// A toolchain line never makes go switch to an older version, whatever GOTOOLCHAIN allows.
		bothAreOlder := version.Compare(oldLine, used) < 0 && version.Compare(newLine, used) < 0
		changeIsHidden := current.Toolchain.IsLocalOnly() && !bothAreOlder
		if changeIsHidden && (r.Status == plan.NotReached || r.Status == plan.Untouched) {
			rows[i].Status = plan.NotCompared
			rows[i].Note = "GOTOOLCHAIN=local hides the change of toolchain"
		}
	}
}
