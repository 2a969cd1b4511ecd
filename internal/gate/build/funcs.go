package build

import (
	"bytes"
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/source"
	"github.com/boardbench/boardbench/internal/gate/tree"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// A Func is a benchmark function.
type Func struct {
	Name     string // as in the source, including "Benchmark"
	External bool   // in the package whose name ends in _test
	Renamed  bool   // given duplicateSuffix, because the package under test uses the same name
}

// duplicateSuffix distinguishes two benchmarks that go test would report under one name.
const duplicateSuffix = "_external"

// CompiledName returns f's name in the test binary.
func (f Func) CompiledName() string {
	if f.Renamed {
		return f.Name + duplicateSuffix
	}
	return f.Name
}

var benchmarkName = regexp.MustCompile(`^Benchmark(\P{Ll}|$)`)

func (p *Package) findFuncs(l listedPackage) error {
	// A file whose package clause or imports do not parse may be listed only in InvalidGoFiles.
	invalid := seq.Filter(l.InvalidGoFiles, func(name string) bool { return strings.HasSuffix(name, "_test.go") })
	for i, name := range seq.Distinct(slices.Concat(l.TestGoFiles, l.XTestGoFiles, invalid)) {
		path := filepath.Join(p.Dir, name)
		if replacement, ok := p.Toolchain.overlay[path]; ok {
			path = replacement
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if !bytes.Contains(text, []byte("Benchmark")) {
			p.FilesWithoutBenchmarks = append(p.FilesWithoutBenchmarks, name)
			continue
		}
		file, err := source.Scan(path, text)
		if err != nil {
			// Guess the benchmarks. If there are any, the compiler reports the error.
			file.Funcs = funcsByLine(text)
		}
		for _, f := range file.Funcs {
			if f.Receiver == "" && benchmarkName.MatchString(f.Name) {
				p.Funcs = append(p.Funcs, Func{Name: f.Name, External: i >= len(l.TestGoFiles)})
			}
		}
	}
	return nil
}

var funcLine = regexp.MustCompile(`(?m)^func (\w+)\(`)

func funcsByLine(text []byte) (funcs []source.Func) {
	for _, match := range funcLine.FindAllSubmatch(text, -1) {
		funcs = append(funcs, source.Func{Name: string(match[1])})
	}
	return funcs
}

// RenameDuplicates renames each external benchmark that has the same name as an
// internal one in any version of a package. It renames it in all versions, so that they match.
func RenameDuplicates(versions ...*Package) error {
	var duplicates []string
	for _, p := range versions {
		for _, f := range p.Funcs {
			if f.External && slices.Contains(p.Funcs, Func{Name: f.Name}) {
				duplicates = append(duplicates, f.Name)
			}
		}
	}
	for _, p := range versions {
		for i, f := range p.Funcs {
			if !f.External || f.Renamed || !slices.Contains(duplicates, f.Name) {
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

// addSuffix appends duplicateSuffix to each unqualified use of an identifier in a file.
func addSuffix(path, name string) error {
	code, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var tokens scanner.Scanner
	file := token.NewFileSet().AddFile(path, -1, len(code))
	tokens.Init(file, code, nil, 0)
	var renamed []byte
	copied := 0 // how much of code is in renamed
	previous := token.ILLEGAL
	for previous != token.EOF {
		pos, kind, text := tokens.Scan()
		if kind == token.IDENT && text == name && previous != token.PERIOD {
			end := file.Offset(pos) + len(name)
			renamed = slices.Concat(renamed, code[copied:end], []byte(duplicateSuffix))
			copied = end
		}
		previous = kind
	}
	return tree.ReplaceFile(path, append(renamed, code[copied:]...))
}

func mentionsBenchmarks(dir string) (found bool) {
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		if strings.HasSuffix(path, "_test.go") {
			text, _ := os.ReadFile(path)
			found = bytes.Contains(text, []byte("\nfunc Benchmark"))
			if found {
				return fs.SkipAll
			}
		}
		return nil
	})
	return found
}
