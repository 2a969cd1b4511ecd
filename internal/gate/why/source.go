package why

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/source"
	"github.com/boardbench/boardbench/internal/gate/tree"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// A program is the source of one side's test binary, excluding the standard library.
// It fills its caches without locking; see forEachSide.
type program struct {
	*build.Package
	folders     map[string]string      // by import path
	importPaths map[string]string      // by folder
	functions   map[string][]*function // by folder, parsed on first use
	coverBinary string                 // the binary with coverage counters, built on first use
}

// A function is a function declaration, including the function literals in it.
type function struct {
	name        string // as in "codec.(*Reader).Next"
	key         string // identifies it on both sides, even if its module is renamed
	importPath  string
	file        string
	first, last int      // line numbers
	lines       []string // the source from first to last
	code        string   // the source without comments and spacing
}

func (f *function) contains(file string, line int) bool {
	return f.file == file && f.first <= line && line <= f.last
}

// lineText returns a line of f without its indentation.
func (f *function) lineText(line int) string { return strings.TrimSpace(f.lines[line-f.first]) }

// program returns the cached program of pkg, creating it on first use.
func (e *Explainer) program(ctx context.Context, pkg *build.Package) (*program, error) {
	if e.programs[pkg] != nil {
		return e.programs[pkg], nil
	}
	folders, err := pkg.SourceDirs(ctx)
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
	p := &program{
		Package:     pkg,
		folders:     folders,
		importPaths: map[string]string{},
		functions:   map[string][]*function{},
	}
	for importPath, folder := range folders {
		if importPath != pkg.ImportPath+"_test" {
			p.importPaths[folder] = importPath
		}
	}
	return p
}

// resolveFile returns the path on disk of a file that a profile names, either
// by an absolute path or by its package's import path.
func (p *program) resolveFile(file string) string {
	if filepath.IsAbs(file) {
		return filepath.Clean(file)
	}
	// With -trimpath, a dependency's files are named as in "example.com/m@v1.0.0/pkg/a.go".
	dir, name := filepath.Split(file)
	importPath, afterModule, _ := strings.Cut(strings.TrimSuffix(dir, "/"), "@")
	if _, subdir, ok := strings.Cut(afterModule, "/"); ok {
		importPath += "/" + subdir
	}
	if folder, ok := p.folders[importPath]; ok {
		return filepath.Join(folder, name)
	}
	return filepath.Clean(file)
}

// functionAt returns the function that contains a line. It returns nil if there
// is none, or if the file is in the standard library.
func (p *program) functionAt(file string, line int) *function {
	file = p.resolveFile(file)
	f, _ := seq.Find(p.functionsIn(filepath.Dir(file)), func(f *function) bool { return f.contains(file, line) })
	return f
}

// counterpart returns p's version of f, which belongs to the program owner, or nil.
func (p *program) counterpart(f *function, owner *program) *function {
	folder := p.folders[f.importPath]
	if rel, ok := tree.Below(owner.Side.Root, filepath.Dir(f.file)); ok {
		folder = filepath.Join(p.Side.Root, rel)
	}
	if filepath.Dir(f.file) == owner.Dir { // the benchmarks' own package may have moved
		folder = p.Dir
	}
	var found *function
	for _, other := range p.functionsIn(folder) {
		// A function may be declared once for each architecture, so prefer the file of the same name.
		if other.key == f.key && (found == nil || filepath.Base(other.file) == filepath.Base(f.file)) {
			found = other
		}
	}
	return found
}

// functionsIn returns the functions declared in a folder, or nil if the folder is not part of p.
func (p *program) functionsIn(folder string) []*function {
	if functions, ok := p.functions[folder]; ok {
		return functions
	}
	importPath, ok := p.importPaths[folder]
	if !ok {
		return nil
	}
	keyPrefix := importPath
	if rel, ok := tree.Below(p.Side.Root, folder); ok {
		keyPrefix = rel
	}
	if folder == p.Dir {
		keyPrefix = ""
	}
	functions := parseFolder(folder, filepath.Base(importPath))
	for _, f := range functions {
		_, unqualified, _ := strings.Cut(f.name, ".")
		f.key = keyPrefix + " " + unqualified
		f.importPath = importPath
	}
	p.functions[folder] = functions
	return functions
}

// parseFolder returns the Go and assembly functions in a folder. It ignores read errors, whose only effect is
// that the explanation cannot name some functions. pkgName is a guess, for a package without Go functions.
func parseFolder(folder, pkgName string) (functions []*function) {
	goFiles, _ := fs.Glob(os.DirFS(folder), "*.go")
	for _, name := range goFiles {
		functions = append(functions, parseGo(filepath.Join(folder, name))...)
	}
	if f, ok := seq.Find(functions, func(f *function) bool { return !strings.HasSuffix(f.file, "_test.go") }); ok {
		pkgName, _, _ = strings.Cut(f.name, ".")
	}
	assemblyFiles, _ := fs.Glob(os.DirFS(folder), "*.s")
	for _, name := range assemblyFiles {
		functions = append(functions, parseAssembly(filepath.Join(folder, name), pkgName)...)
	}
	return functions
}

func parseGo(path string) (functions []*function) {
	text, _ := os.ReadFile(path)
	file, _ := source.Scan(path, text) // a file that the build excludes need not be valid Go
	lines := strings.Split(string(text), "\n")
	for _, f := range file.Funcs {
		if !f.HasBody {
			continue
		}
		name := f.Name
		if strings.HasPrefix(f.Receiver, "*") {
			name = "(" + f.Receiver + ")." + name
		} else if f.Receiver != "" {
			name = f.Receiver + "." + name
		}
		functions = append(functions, &function{
			name:  file.Package + "." + name,
			file:  path,
			first: f.First,
			last:  f.Last,
			lines: lines[f.First-1 : f.Last],
			code:  f.Code,
		})
	}
	return functions
}

// parseAssembly needs the package's name, which assembly does not state.
func parseAssembly(path, pkgName string) (functions []*function) {
	text, _ := os.ReadFile(path)
	var current *function
	for i, line := range slices.Collect(strings.Lines(string(text))) {
		code, _, _ := strings.Cut(line, "//")
		if rest, ok := strings.CutPrefix(code, "TEXT "); ok {
			name, _, _ := strings.Cut(strings.TrimLeft(rest, " ·"), "(")
			current = &function{name: pkgName + "." + name, file: path, first: i + 1}
			functions = append(functions, current)
		}
		if current != nil {
			current.last = i + 1
			current.lines = append(current.lines, code)
			current.code += strings.Join(strings.Fields(code), " ")
		}
	}
	return functions
}

// place describes a line of f for the user. The file is relative to the
// repository's root or, in a dependency, prefixed with its import path.
func (p *program) place(f *function, line int) verdict.Place {
	file, inRepository := tree.Below(p.Side.Root, f.file)
	if !inRepository {
		file = filepath.Join(f.importPath, filepath.Base(f.file))
	}
	return verdict.Place{Function: f.name, At: fmt.Sprintf("%s:%d", filepath.ToSlash(file), line)}
}
