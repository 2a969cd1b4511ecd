package compare

import (
	"fmt"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/testenv"
)

func TestRowsFollowPlainRenames(t *testing.T) {
	testenv.Slow(t, "go", "git", "bash")
	const module = `-- go.mod --
module m
-- a/get.go --
package a

func Get(n int) int   { return n }
func Other(n int) int { return n }
-- a/get_test.go --
package a

import "testing"

// The comment keeps the file similar enough for git when a line of it changes.
func BenchmarkGet(b *testing.B) {
	b.Run("small", func(b *testing.B) { Get(b.N) })
}
`
	for name, test := range map[string]struct{ script, want string }{
		"a package":        {"mv a b; sed -i.old 's/b.N/b.N+1/' b/get_test.go", "m/b.Get/small was m/a.Get/small"},
		"a benchmark":      {"sed -i.old s/BenchmarkGet/BenchmarkRead/ a/*.go", "m/a.Read/small was m/a.Get/small"},
		"its function too": {"sed -i.old s/Get/Lookup/ a/*.go", "m/a.Lookup/small was m/a.Get/small"},
		"another subject":  {"sed -i.old s/Get/Other/ a/get_test.go", ""},
		"other sizes":      {"sed -i.old 's/Get/Lookup/; s/small/large/' a/*.go", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := newRepo(t, module)
			testenv.Shell(t, dir, test.script)
			withExperiment(t, dir, "./...", ".", func(e *Experiment) {
				var got []string
				for _, r := range e.Plans {
					if r.Was != nil && r.Status == plan.Touched {
						got = append(got, fmt.Sprintf("%s.%s was %s.%s", r.Package, r.Name, r.Was.Package, r.Was.Name))
					}
				}
				if strings.Join(got, ", ") != test.want || len(e.Plans) != 2-len(got) {
					t.Errorf("got %q among %d rows", got, len(e.Plans))
				}
			})
		})
	}
}
