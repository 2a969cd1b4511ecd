package why

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/source"
	"github.com/boardbench/boardbench/internal/gate/tree"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// A program is the source of one side's test binary, but for the standard library.
type program struct {
	*build.Package
	folders  map[string]string      // by import path
	paths    map[string]string      // the reverse
	declared map[string][]*function // by folder, once it is read
	counting string                 // the binary that counts statements, once it is built
}

// A function is a declaration, with the function literals in it.
type function struct {
	name        string // as in "codec.(*Reader).Next"
	key         string // the same on both sides, even if its module is renamed
	importPath  string
	file        string
	first, last int      // lines
	lines       []string // from first to last
	code        string   // without comments and spacing
}

func (e *Explainer) program(ctx context.Context, pkg *build.Package) (*program, error) {
	if e.programs[pkg] != nil {
		return e.programs[pkg], nil
	}
	folders, err := pkg.Sources(ctx)
	if err != nil {
		return nil, err
	}
	if e.programs == nil {
		e.programs = map[*build.Package]*program{}
	}
	e.programs[pkg] = newProgram(pkg, folders)
	return e.programs[pkg], nil
}

func newProgram(pkg *build.Package, folders map[string]string) *program {
	p := &program{Package: pkg, folders: folders, paths: map[string]string{}, declared: map[string][]*function{}}
	for importPath, folder := range folders {
		if importPath != pkg.ImportPath+"_test" {
			p.paths[folder] = importPath
		}
	}
	return p
}

// locate returns the path of a file that a profile names, by its path or else by its package's.
func (p *program) locate(file string) string {
	if dir, name := filepath.Split(file); !filepath.IsAbs(file) {
		// With -trimpath, a dependency's files are as in "example.com/m@v1.0.0/pkg/a.go".
		module, rest, _ := strings.Cut(strings.TrimSuffix(dir, "/"), "@")
		if _, below, ok := strings.Cut(rest, "/"); ok {
			module += "/" + below
		}
		if folder, ok := p.folders[module]; ok {
			return filepath.Join(folder, name)
		}
	}
	return filepath.Clean(file)
}

// functionAt returns nil for the standard library, and for what is outside any function.
func (p *program) functionAt(file string, line int) *function {
	file = p.locate(file)
	for _, f := range p.functionsIn(filepath.Dir(file)) {
		if f.file == file && f.first <= line && line <= f.last {
			return f
		}
	}
	return nil
}

// counterpart returns p's version of another program's function, or nil.
func (p *program) counterpart(f *function, of *program) *function {
	folder := p.folders[f.importPath]
	if rel, ok := tree.Below(of.Side.Root, filepath.Dir(f.file)); ok {
		folder = filepath.Join(p.Side.Root, rel)
	}
	var found *function
	for _, other := range p.functionsIn(folder) {
		// A function may be declared once for each architecture.
		if other.key == f.key && (found == nil || filepath.Base(other.file) == filepath.Base(f.file)) {
			found = other
		}
	}
	return found
}

func (p *program) functionsIn(folder string) []*function {
	importPath, ours := p.paths[folder]
	if _, done := p.declared[folder]; done || !ours {
		return p.declared[folder]
	}
	where := importPath
	if rel, ok := tree.Below(p.Side.Root, folder); ok {
		where = rel
	}
	var functions []*function
	entries, _ := os.ReadDir(folder) // what cannot be read is not named
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		switch filepath.Ext(path) {
		case ".go":
			functions = append(functions, readGo(path)...)
		case ".s":
			functions = append(functions, readAssembly(path)...)
		}
	}
	pkgName := filepath.Base(importPath)
	if at := slices.IndexFunc(functions, func(f *function) bool { return f.name[0] != '.' && !strings.HasSuffix(f.file, "_test.go") }); at >= 0 {
		pkgName, _, _ = strings.Cut(functions[at].name, ".")
	}
	for _, f := range functions {
		if f.name[0] == '.' {
			f.name = pkgName + f.name
		}
		_, name, _ := strings.Cut(f.name, ".")
		f.key, f.importPath = where+" "+name, importPath
	}
	p.declared[folder] = functions
	return functions
}

func readGo(path string) (functions []*function) {
	text, _ := os.ReadFile(path)
	file, _ := source.Scan(path, text) // a file that is not compiled may hold anything
	lines := strings.Split(string(text), "\n")
	for _, f := range file.Funcs {
		name := f.Name
		if strings.HasPrefix(f.Receiver, "*") {
			name = "(" + f.Receiver + ")." + name
		} else if f.Receiver != "" {
			name = f.Receiver + "." + name
		}
		if f.HasBody {
			functions = append(functions, &function{
				name: file.Package + "." + name, file: path, first: f.First, last: f.Last, lines: lines[f.First-1 : f.Last], code: f.Code,
			})
		}
	}
	return functions
}

// readAssembly leaves the package's name blank.
func readAssembly(path string) (functions []*function) {
	text, _ := os.ReadFile(path)
	number := 0
	for line := range bytes.Lines(text) {
		number++
		code, _, _ := strings.Cut(string(line), "//")
		if rest, ok := strings.CutPrefix(code, "TEXT "); ok {
			name, _, _ := strings.Cut(strings.TrimLeft(rest, " ·"), "(")
			functions = append(functions, &function{name: "." + name, file: path, first: number})
		}
		if len(functions) > 0 {
			f := functions[len(functions)-1]
			f.last, f.lines, f.code = number, append(f.lines, code), f.code+strings.Join(strings.Fields(code), " ")
		}
	}
	return functions
}

// text returns a line of f without its indentation.
func (f *function) text(line int) string { return strings.TrimSpace(f.lines[line-f.first]) }

// place names a line of f by its path from the root of the user's tree, or by its package's path.
func (p *program) place(f *function, line int) verdict.Place {
	file, ours := tree.Below(p.Side.Root, f.file)
	if !ours {
		file = filepath.Join(f.importPath, filepath.Base(f.file))
	}
	return verdict.Place{Function: f.name, At: fmt.Sprintf("%s:%d", filepath.ToSlash(file), line)}
}
