package compare

import (
	"os"
	"path/filepath"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/gate/source"
)

// A declaration is a function or a method in the folder of a package.
type declaration struct {
	source.Func
	file string // relative to the root
}

// declarationsIn returns the declarations in p's folder by name. It leaves out the files that cannot be read.
func (e *Experiment) declarationsIn(p *build.Package) map[string]declaration {
	if e.declarations[p] != nil {
		return e.declarations[p]
	}
	declarations := map[string]declaration{}
	entries, _ := os.ReadDir(p.Dir)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".go" {
			text, _ := os.ReadFile(filepath.Join(p.Dir, entry.Name()))
			file, _ := source.Scan(entry.Name(), text)
			for _, f := range file.Funcs {
				declarations[f.Name] = declaration{f, filepath.Join(p.RelDir(), entry.Name())}
			}
		}
	}
	e.declarations[p] = declarations
	return declarations
}

// declarationOf returns the benchmark function of b.
func (e *Experiment) declarationOf(b plan.Benchmark) declaration {
	return e.declarationsIn(b.Package)[runner.Function(b.Name)]
}
