package verdict

import (
	"regexp"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/benchfile"
)

// An Override is a threshold for some rows, or for B/op or allocs/op. It can also turn off that for ns/op.
type Override struct {
	For       string   `json:"for"`       // a regular expression for rows, or one of those units
	Threshold *float64 `json:"threshold"` // nil turns the threshold off
}

// IsForUnit reports whether o is for a unit, and not for rows.
func (o Override) IsForUnit() bool {
	return o.For == TimeUnit || o.For == BytesUnit || o.For == AllocsUnit
}

// TimesAreOff reports whether no change in time is a regression.
func (c *Comparison) TimesAreOff() bool { return slices.Contains(c.Overrides, Override{For: TimeUnit}) }

// Matcher returns a predicate for the rows that o applies to: those that it selects
// as a --bench pattern, and those whose name it matches, with or without the package.
func (o Override) Matcher() (func(ID) bool, error) {
	whole, err := regexp.Compile(o.For)
	if err != nil {
		return nil, err
	}
	byPart, _ := benchfile.ParsePattern(o.For) // an invalid --bench pattern selects nothing
	prefix := ""
	if strings.Contains(o.For, "Benchmark") { // otherwise "B" would match every row
		prefix = "Benchmark"
	}
	return func(id ID) bool {
		for _, name := range id.QualifiedNames() {
			// The match must reach the name: one within the package path would select rows by accident.
			nameStart := len(name) - len(id.Name)
			if match := whole.FindStringIndex(name); match != nil && match[1] >= nameStart {
				return true
			}
		}
		return whole.MatchString(id.Name) || byPart.Matches(prefix+id.Name)
	}, nil
}

// QualifiedNames returns id's name qualified by each suffix of its package path,
// such as "encoding/json.Decode" and "json.Decode".
func (id ID) QualifiedNames() (names []string) {
	if id.Package == "" {
		return nil
	}
	elements := strings.Split(id.Package, "/")
	for i := range elements {
		names = append(names, strings.Join(elements[i:], "/")+"."+id.Name)
	}
	return names
}
