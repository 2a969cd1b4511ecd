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

// compile passes over a bad expression, which flags and stored files are checked for.
func compile(overrides []verdict.Override) (compiled []override) {
	for _, o := range overrides {
		if matches, err := o.Matcher(); err == nil {
			compiled = append(compiled, override{o, matches})
		}
	}
	return compiled
}

// For returns r with the threshold of one row. Of several overrides, the last counts.
func (r Rule) For(id verdict.ID) Rule {
	for _, o := range slices.Backward(r.overrides) {
		switch {
		case o.IsForUnit() || !o.matches(id):
			continue
		case o.Threshold == nil:
			r.exempt = true
		default:
			r.Threshold, r.own = *o.Threshold, true
		}
		break
	}
	return r
}

// unitThreshold returns the rise that B/op or allocs/op may have.
func (r Rule) unitThreshold(unit string) float64 {
	for _, o := range slices.Backward(r.overrides) {
		if o.For == unit && o.Threshold == nil {
			return math.Inf(1)
		} else if o.For == unit {
			return *o.Threshold
		}
	}
	if unit == verdict.AllocsUnit {
		return 0 // counts hardly vary
	}
	return r.Threshold
}
