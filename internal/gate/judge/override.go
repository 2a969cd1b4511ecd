package judge

import (
	"math"
	"slices"

	"github.com/boardbench/boardbench/internal/gate/verdict"
)

type override struct {
	verdict.Override
	matches func(verdict.ID) bool
}

// compileOverrides skips invalid expressions: parsing the flags or loading the file has already rejected them.
func compileOverrides(overrides []verdict.Override) (compiled []override) {
	for _, o := range overrides {
		if matches, err := o.Matcher(); err == nil {
			compiled = append(compiled, override{o, matches})
		}
	}
	return compiled
}

// For returns r with the threshold that applies to one row. If several overrides match, the last one wins.
func (r Rule) For(id verdict.ID) Rule {
	for _, o := range slices.Backward(r.overrides) {
		if o.IsForUnit() || !o.matches(id) {
			continue
		}
		if o.Threshold == nil {
			r.exempt = true
		} else {
			r.Threshold = *o.Threshold
			r.overridden = true
		}
		break
	}
	return r
}

// unitThreshold returns the largest rise allowed in B/op or allocs/op.
func (r Rule) unitThreshold(unit string) float64 {
	for _, o := range slices.Backward(r.overrides) {
		if o.For != unit {
			continue
		}
		if o.Threshold == nil {
			return math.Inf(1)
		}
		return *o.Threshold
	}
	if unit == verdict.AllocsUnit {
		return 0 // counts hardly vary
	}
	return r.Threshold
}
