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
	testenv.WriteArchive(t, root, "-- go.mod --\nmodule m\ngo 1.24\n"+files)
	archives := map[string]string{}
	const list = `go list -trimpath -deps -export -f '{{if .Export}}{{.ImportPath}}={{.Export}}{{end}}' .`
	for line := range strings.Lines(testenv.Shell(t, root, list)) {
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

// setString returns the members of set, sorted and separated by spaces.
func setString(set map[string]bool) string {
	maps.DeleteFunc(set, func(_ string, in bool) bool { return !in })
	return strings.Join(slices.Sorted(maps.Keys(set)), " ")
}

// withCauses formats functions as sorted "function:cause" items.
func withCauses(functions map[string]string) string {
	set := map[string]bool{}
	for function, cause := range functions {
		set[function+":"+cause] = true
	}
	return setString(set)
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
		"a comment": {from: "package m\n", to: "// Moves every line.\npackage m\n"},
		"a function": {
			from: "n * 3", to: "n * 5",
			edited:  "m.leaf",
			changed: "m.Outer:m.leaf m.caller:m.leaf m.leaf:m.leaf",
		},
		"an inlined function": {
			from: "n + 7", to: "n + 9",
			edited:  "m.Host m.inner m.middle",
			changed: "m.Host:m.inner m.inner:m.inner m.middle:m.inner",
		},
		"a function inlined from another package": {
			from: "n << 1", to: "n << 9",
			edited:  "m.Host m/dep.Twice",
			changed: "m.Host:m/dep.Twice m/dep.Twice:m/dep.Twice",
		},
		"a table": {
			from: "{1, 2, 3}", to: "{1, 2, 4}",
			changed: "m.Table:m.table m.lookUp:m.table",
		},
		"a literal": {
			from: `"short"`, to: `"shirt"`,
			edited:  "m.Text",
			changed: "m.Text:m.Text",
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := &Change{Edited: map[string]bool{}}
			after := compile(t, edit(t, files, test.from, test.to))
			changed, err := c.changedFunctions(before, after, nil)
			check(t, err)
			if got := setString(c.Edited); got != test.edited {
				t.Errorf("edited: %q, want %q", got, test.edited)
			}
			if got := withCauses(changed); got != test.changed {
				t.Errorf("changed: %q, want %q", got, test.changed)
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
		"an import that reorders":                  {"package a\n", "package a\nimport _ \"m/b\"\n", true},
		"a harmless indirect import":               {"package c\n", "package c\nimport _ \"m/y\"\n", false},
		"an indirect import that reorders":         {"package a\n", "package a\nimport _ \"m/y\"\n", true},
		"an import that keeps the order":           {"package b\n", "package b\nimport _ \"m/a\"\n", false},
		"a removed initialiser that only computes": {`func init() { println("c") }`, "", false},
		"a removed import":                         {`_ "m/a"; `, "", false},
		"an import with effects of its own":        {"package z\n", "package z\nimport _ \"os\"\n", true},
	} {
		t.Run(name, func(t *testing.T) {
			c := &Change{Edited: map[string]bool{}}
			after := compile(t, edit(t, files, test.from, test.to))
			changed, err := c.changedFunctions(before, after, nil)
			if (err != nil) != test.everywhere || (err == nil && len(changed) > 0) {
				t.Errorf("changed %q, and everywhere: %v", withCauses(changed), err)
			}
		})
	}
}

func TestChangedInitialiserTouchesWhatReadsItsVariables(t *testing.T) {
	const files = `-- m.go --
package m

import ("os"; "runtime/debug"; "strings"; "m/config")

var text, other, copied string

func init() { text = strings.Repeat("x", 3) }
func init() { other = os.Getenv("A") }
func init() { copied = text + "y" }
func init() { config.Set(4) }

func Text() string   { return text }
func Other() string  { return other }
func Copied() string { return copied }
func Limit() int     { return *config.Limit }
func unused()        { debug.SetGCPercent(1) }
-- config/config.go --
package config

var limit int
var Limit = &limit

//go:noinline
func Set(n int) { *Limit = n }
`
	before := compile(t, files)
	const all = "all"
	for name, test := range map[string]struct{ from, to, want string }{
		"a value, and its copy": {`"x", 3`, `"x", 4`, "Copied Text"},
		"another value":         {`"A"`, `"B"`, "Other"},
		"no longer set":         {`other = os.Getenv("A")`, `os.Getenv("A")`, "Other"},
		"a callee":              {"*Limit = n", "*Limit = n + 1", "Limit"},
		"the collector":         {`os.Getenv("A")`, `os.Getenv("A"); debug.SetGCPercent(5)`, all},
		"a goroutine":           {`os.Getenv("A")`, `os.Getenv("A"); go func() { for {} }()`, all},
	} {
		t.Run(name, func(t *testing.T) {
			c := &Change{Edited: map[string]bool{}}
			changed, err := c.changedFunctions(before, compile(t, edit(t, files, test.from, test.to)), nil)
			check(t, err)
			readers := map[string]bool{}
			for _, name := range []string{"Text", "Other", "Copied", "Limit"} {
				readers[name] = changed["m."+name] != ""
			}
			got := setString(readers)
			for function := range changed {
				if initialiser.MatchString(function) && !c.Traps.AllowedAtStart[function] {
					got = all
				}
			}
			if got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestMethodTouchesItsTypeOnlyIfAnInterfaceMayWantIt(t *testing.T) {
	const files = `-- m.go --
package m

type game struct{ cells [64]int }

type bare struct{ cells [64]int }

func (g *game) Load()  {}
func (g *game) reset() {}

func New() (any, any)   { return new(game), new(bare) }
func IsFast(x any) bool { _, ok := x.(interface{ Fast() }); return ok }
// more
`
	before := compile(t, files)
	for name, test := range map[string]struct {
		from, to string
		touched  bool
	}{
		"a new method":               {"// more", "func (g *game) Play() {}", false},
		"a first method":             {"// more", "func (bare) Play() {}", false},
		"a removed private method":   {"func (g *game) reset() {}", "", false},
		"a method of an interface":   {"// more", "func (g *game) Fast() {}", true},
		"a removed exported method":  {"func (g *game) Load()  {}", "", true},
		"another type for the field": {"[64]int", "[64]uint", true},
	} {
		t.Run(name, func(t *testing.T) {
			c := &Change{Edited: map[string]bool{}}
			changed, err := c.changedFunctions(before, compile(t, edit(t, files, test.from, test.to)), nil)
			if err != nil || (changed["m.New"] != "") != test.touched {
				t.Errorf("changed: %q, %v", withCauses(changed), err)
			}
		})
	}
}
