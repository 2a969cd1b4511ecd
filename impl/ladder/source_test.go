package ladder

import (
	"go/ast"
	"go/parser"
	"go/printer"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// An edit to a base fails this test until the steps that copy it have the same edit.
func TestStepsDifferOnlyByTheirIdea(t *testing.T) {
	for _, test := range []struct {
		step string
		base []string
		want string // the declarations that the step adds or changes, besides New
	}{
		{"sharkpool", filesOf("structs", "shark"), "Shark clone getState newState search statePool"},
		{"sharkflat", filesOf("structs", "shark"), "newState search state"},
		{"sharkundo", fileOf("sharkflat"), "Shark newState search undoMove"},
		{"sharkbytes", fileOf("sharkflat"), "fish moveFish newState point search state"},
		{"sharkprune", filesOf("arena", "shark"), "arena bite solver"}, // its arena holds only frames
		{"sharktables", fileOf("sharkprune"), "bite findMove makeMoves move moves"},
		{"stackspool", filesOf("structs", "stacks"), "Stacks gamePool getGame newGame"},
		{"stacksborder", filesOf("arena", "stacks"), "blocked game pileAt play plus point solver steps stride"},
		{"stackscycles", filesOf("bitpack", "stacks"), "Stacks play"},
		{"stacksfingerprints", fileOf("stacksvectors"), "playRound"},
		{"stackshandover", fileOf("stacksfingerprints"), "Stacks fewGames solver"},
	} {
		base := declarations(t, test.base)
		var changed []string
		for name, source := range declarations(t, fileOf(test.step)) {
			if name != "New" && source != base[name] {
				changed = append(changed, name)
			}
		}
		slices.Sort(changed)
		if got := strings.Join(changed, " "); got != test.want {
			t.Errorf("%s differs from its base in\n%s, want\n%s", test.step, got, test.want)
		}
	}
}

func fileOf(step string) []string { return []string{filepath.Join("internal", step, step+".go")} }

func filesOf(implementation, puzzle string) []string {
	dir := filepath.Join("..", implementation)
	return []string{filepath.Join(dir, implementation+".go"), filepath.Join(dir, puzzle+".go")}
}

// declarations returns the source of each function's body, type, constant and variable, by name.
func declarations(t *testing.T, paths []string) map[string]string {
	t.Helper()
	sources := map[string]string{}
	add := func(name *ast.Ident, node ast.Node) {
		var source strings.Builder
		// Comments and positions are left out, so that only the code counts.
		if err := printer.Fprint(&source, token.NewFileSet(), node); err != nil {
			t.Fatal(err)
		}
		sources[name.Name] = source.String()
	}
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				add(node.Name, node.Body)
			case *ast.TypeSpec:
				add(node.Name, node)
			case *ast.ValueSpec:
				add(node.Names[0], node)
			default:
				return true
			}
			return false
		})
	}
	return sources
}
