package build

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/tree"
	"github.com/boardbench/boardbench/internal/sys/lazy"
)

// A Func is a benchmark function.
type Func struct {
	Name     string // as it is written, with "Benchmark"
	External bool   // in the package whose name ends in _test
	Renamed  bool   // as the package itself has one of that name
}

// duplicateSuffix tells apart what go test would run and report under one name.
const duplicateSuffix = "_external"

// Compiled returns the name that the test binary knows f by.
func (f Func) Compiled() string {
	if f.Renamed {
		return f.Name + duplicateSuffix
	}
	return f.Name
}

var benchmarkName = lazy.Regexp(`^Benchmark(\P{Ll}|$)`)

func (p *Package) findFuncs(l listed) error {
	for i, name := range slices.Concat(l.TestGoFiles, l.XTestGoFiles) {
		path := filepath.Join(p.Dir, name)
		if replacement, ok := p.Toolchain.overlay[path]; ok {
			path = replacement
		}
		source, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if !bytes.Contains(source, []byte("Benchmark")) {
			p.FilesWithoutBenchmarks = append(p.FilesWithoutBenchmarks, name)
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, source, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for _, decl := range file.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok && f.Recv == nil && benchmarkName().MatchString(f.Name.Name) {
				p.Funcs = append(p.Funcs, Func{Name: f.Name.Name, External: i >= len(l.TestGoFiles)})
			}
		}
	}
	return nil
}

// RenameDuplicates renames, in every version of one package, each external
// benchmark whose name any version uses twice.
func RenameDuplicates(versions ...*Package) error {
	var twice []string
	for _, p := range versions {
		for _, f := range p.Funcs {
			if f.External && slices.Contains(p.Funcs, Func{Name: f.Name}) {
				twice = append(twice, f.Name)
			}
		}
	}
	for _, p := range versions {
		for i, f := range p.Funcs {
			if !f.External || f.Renamed || !slices.Contains(twice, f.Name) {
				continue
			}
			p.Funcs[i].Renamed = true
			for _, name := range p.externalTests {
				if err := addSuffix(filepath.Join(p.Dir, name), f.Name); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// addSuffix renames an identifier wherever no package or value qualifies it.
func addSuffix(path, name string) error {
	source, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var tokens scanner.Scanner
	file := token.NewFileSet().AddFile(path, -1, len(source))
	tokens.Init(file, source, nil, 0)
	var renamed []byte
	done, previous := 0, token.ILLEGAL
	for previous != token.EOF {
		at, kind, text := tokens.Scan()
		if kind == token.IDENT && text == name && previous != token.PERIOD {
			end := file.Offset(at) + len(name)
			renamed, done = slices.Concat(renamed, source[done:end], []byte(duplicateSuffix)), end
		}
		previous = kind
	}
	return tree.ReplaceFile(path, append(renamed, source[done:]...))
}

func mentionsBenchmarks(dir string) (found bool) {
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		if strings.HasSuffix(path, "_test.go") {
			source, _ := os.ReadFile(path)
			found = bytes.Contains(source, []byte("\nfunc Benchmark"))
			if found {
				return fs.SkipAll
			}
		}
		return nil
	})
	return found
}
