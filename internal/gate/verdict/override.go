package verdict

import (
	"regexp"
	"strings"

	"github.com/boardbench/boardbench/internal/benchfile"
)

// An Override is a threshold for some rows, or for B/op or allocs/op.
type Override struct {
	For       string   `json:"for"`       // a regular expression for rows, or one of those units
	Threshold *float64 `json:"threshold"` // nil is off
}

// IsForUnit reports whether o is for a unit, and not for rows.
func (o Override) IsForUnit() bool { return o.For == BytesUnit || o.For == AllocsUnit }

// Matcher returns a test for o's rows: those that it selects as --bench would, or by a name with or without a package.
func (o Override) Matcher() (func(ID) bool, error) {
	whole, err := regexp.Compile(o.For)
	if err != nil {
		return nil, err
	}
	byPart, _ := benchfile.ParsePattern(o.For) // if it is no such pattern, it selects nothing
	prefix := ""
	if strings.Contains(o.For, "Benchmark") { // otherwise "B" would match every row
		prefix = "Benchmark"
	}
	return func(id ID) bool {
		for _, name := range id.QualifiedNames() {
			// A match in the package's path alone would switch off rows by accident.
			if at := whole.FindStringIndex(name); at != nil && at[1] >= len(name)-len(id.Name) {
				return true
			}
		}
		return whole.MatchString(id.Name) || byPart.Matches(prefix+id.Name)
	}, nil
}

// QualifiedNames returns id's name after each end of its package's path, as in "json.Decode" and "encoding/json.Decode".
func (id ID) QualifiedNames() (names []string) {
	for path, more := id.Package, id.Package != ""; more; _, path, more = strings.Cut(path, "/") {
		names = append(names, path+"."+id.Name)
	}
	return names
}
