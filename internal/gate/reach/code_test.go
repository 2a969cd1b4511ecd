package reach

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/tree"
	"github.com/boardbench/boardbench/internal/testenv"
)

// compile builds the archives of a module, without linking them.
func compile(t *testing.T, files string) *build.Package {
	t.Helper()
	testenv.Need(t, "go", "bash")
	root := t.TempDir()
	testenv.Lay(t, root, "-- go.mod --\nmodule m\ngo 1.24\n"+files)
	archives := map[string]string{}
	for line := range strings.Lines(testenv.Shell(t, root, `go list -trimpath -deps -export -f '{{if .Export}}{{.ImportPath}}={{.Export}}{{end}}' .`)) {
		importPath, archive, _ := strings.Cut(strings.TrimSpace(line), "=")
		archives[importPath] = archive
	}
	return &build.Package{Side: &build.Side{Copy: &tree.Copy{Root: root}}, Link: &build.Link{Archives: archives}}
}

// edit returns files with one replacement.
func edit(t *testing.T, files, from, to string) string {
	t.Helper()
	if !strings.Contains(files, from) {
		t.Fatalf("the module has no %q", from)
	}
	return strings.Replace(files, from, to, 1)
}

func sorted(set map[string]bool) string {
	maps.DeleteFunc(set, func(_ string, in bool) bool { return !in })
	return strings.Join(slices.Sorted(maps.Keys(set)), " ")
}

func withCauses(functions map[string]string) string {
	set := map[string]bool{}
	for function, cause := range functions {
		set[function+":"+cause] = true
	}
	return sorted(set)
}

func TestChangedFunctions(t *testing.T) {
	const files = `-- m.go --
package m

import "m/dep"

var table = []int{1, 2, 3}
var indirect = leaf

//go:noinline
func leaf(n int) int { return n * 3 }

//go:noinline
func caller(n int) int { return leaf(n) + 1 }

//go:noinline
func lookUp(i int) int { return table[i] }

func Outer() int    { return caller(1) }
func Indirect() int { return indirect(1) }
func Table() int    { return lookUp(1) }
func Text() string  { return "short" }

func inner(n int) int  { return n + 7 }
func middle(n int) int { return inner(n) * n }
func Host(n int) int   { return dep.Twice(n) + middle(n) }
-- dep/dep.go --
package dep

func First()           {}
func Twice(n int) int { return n << 1 }
`
	before := compile(t, files)
	for name, test := range map[string]struct{ from, to, edited, changed string }{
		"a comment":              {"package m\n", "// Moves every line.\npackage m\n", "", ""},
		"a function":             {"n * 3", "n * 5", "m.leaf", "m.Outer:m.leaf m.caller:m.leaf m.leaf:m.leaf"},
		"an inlined function":    {"n + 7", "n + 9", "m.Host m.inner m.middle", "m.Host:m.inner m.inner:m.inner m.middle:m.inner"},
		"one of another package": {"n << 1", "n << 9", "m.Host m/dep.Twice", "m.Host:m/dep.Twice m/dep.Twice:m/dep.Twice"},
		"a table":                {"{1, 2, 3}", "{1, 2, 4}", "", "m.Table:m.table m.lookUp:m.table"},
		"a literal":              {`"short"`, `"shirt"`, "m.Text", "m.Text:m.Text"},
	} {
		t.Run(name, func(t *testing.T) {
			c := &Change{Edited: map[string]bool{}}
			changed, err := c.changedFunctions(before, compile(t, edit(t, files, test.from, test.to)), nil)
			if err != nil || withCauses(changed) != test.changed || sorted(c.Edited) != test.edited {
				t.Errorf("edited %q and changed %q, %v; want %q and %q", sorted(c.Edited), withCauses(changed), err, test.edited, test.changed)
			}
		})
	}
}

func TestInitialisers(t *testing.T) {
	const files = `-- m.go --
package m
import (_ "m/a"; _ "m/b"; _ "m/c"; _ "m/y"; _ "m/z")
-- a/a.go --
package a
func init() { println("a") }
-- b/b.go --
package b
func init() { println("b") }
-- c/c.go --
package c
func init() { println("c") }
-- y/y.go --
package y
import _ "m/b"
-- z/z.go --
package z
`
	before := compile(t, files)
	for name, test := range map[string]struct {
		from, to   string
		everywhere bool
	}{
		"an import that reorders":        {"package a\n", "package a\nimport _ \"m/b\"\n", true},
		"one through a shared package":   {"package c\n", "package c\nimport _ \"m/y\"\n", false},
		"a reordering through that":      {"package a\n", "package a\nimport _ \"m/y\"\n", true},
		"an import that keeps the order": {"package b\n", "package b\nimport _ \"m/a\"\n", false},
		"a new initialiser":              {"package z\n", "package z\nfunc init() { println() }\n", true},
		"a lost initialiser":             {`func init() { println("c") }`, "", true},
		"a lost import":                  {`_ "m/a"; `, "", true},
	} {
		t.Run(name, func(t *testing.T) {
			c := &Change{Edited: map[string]bool{}}
			changed, err := c.changedFunctions(before, compile(t, edit(t, files, test.from, test.to)), nil)
			if (err != nil) != test.everywhere || err == nil && len(changed) > 0 {
				t.Errorf("changed %q, and everywhere: %v", withCauses(changed), err)
			}
		})
	}
}
