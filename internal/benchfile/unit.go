package benchfile

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A Unit is the metadata that "Unit" lines give for a unit.
type Unit struct {
	Better string `json:"better,omitempty"` // "higher" or "lower"
	Exact  bool   `json:"exact,omitempty"`  // it does not vary from run to run
}

// AddUnit adds what a line such as "Unit hits better=higher assume=exact" says to units.
func AddUnit(units map[string]Unit, line string) {
	fields := strings.Fields(line)
	if len(fields) < 3 || fields[0] != "Unit" {
		return
	}
	u := units[fields[1]]
	for _, field := range fields[2:] {
		switch field {
		case "better=higher", "better=lower":
			u.Better = strings.TrimPrefix(field, "better=")
		case "assume=exact":
			u.Exact = true
		}
	}
	if u != (Unit{}) {
		units[fields[1]] = u
	}
}

var (
	// A single letter is a time only in lower case: M/s is millions a second.
	timeUnit = regexp.MustCompile(`(^|[_\d-])([mhd]|` +
		`(?i:[nuµμm]?s|[nuµμm]?secs?|(nano|micro|milli)?seconds?|mins?|minutes?|hrs?|hours?|days?|weeks?))$`)
	divisionSign = regexp.MustCompile(`/|(?i:[_-]per[_-])|Per`)
	successWord  = regexp.MustCompile(`(?i)^[%_-]*(cache[_-]?)?(hits?|success(es)?|accuracy|precision|recall)` +
		`([_-]?(rat(e|io)|pct|percent|%))?$`)
	namedRate = regexp.MustCompile(`(?i)(^|[_-])[kmgt]?([bfqrt]ps|iops|flops|hz)$`)
)

// CountsSuccesses reports whether a unit counts what went well, such as hits/op, hit-ratio or %success.
func CountsSuccesses(unit string) bool {
	return successWord.MatchString(divisionSign.Split(unit, 2)[0])
}

// IsRate reports whether a unit is an amount per time, such as ops/ms, req/s/core or qps.
// A time per time, such as pause-ms/s, is not.
func IsRate(unit string) bool {
	parts := divisionSign.Split(unit, -1)
	isTime := timeUnit.MatchString
	return namedRate.MatchString(parts[0]) || (!isTime(parts[0]) && slices.ContainsFunc(parts[1:], isTime))
}

// FormatUnits is the reverse of AddUnit.
func FormatUnits(units map[string]Unit) string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(units)) {
		if better := units[name].Better; better != "" {
			text.WriteString("Unit " + name + " better=" + better + "\n")
		}
		if units[name].Exact {
			text.WriteString("Unit " + name + " assume=exact\n")
		}
	}
	return text.String()
}
