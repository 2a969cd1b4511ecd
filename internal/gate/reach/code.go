package reach

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

type digest = [sha256.Size]byte

// A program is the symbols of some of the packages in a binary. Its maps are
// keyed by symbol name unless noted.
type program struct {
	// A symbol can have several definitions. For example, every package that
	// uses an instance of a generic function defines it.
	digests map[string]map[digest]bool
	symbols map[string]symbol // the last definition
	users   map[string][]use  // the symbols that refer to the key
	methods map[string][]method
	wanted  map[digest]bool     // the names of interfaces' methods
	byIndex map[uint32][]string // function names, by their index within their package
	native  map[string]digest   // archive.native, by import path
}

// readProgram reads the wanted packages of p's binary.
func readProgram(p *build.Package, wanted func(importPath string) bool) (*program, error) {
	prog := &program{
		digests: map[string]map[digest]bool{},
		symbols: map[string]symbol{},
		users:   map[string][]use{},
		methods: map[string][]method{},
		wanted:  map[digest]bool{},
		byIndex: map[uint32][]string{},
		native:  map[string]digest{},
	}
	for importPath, path := range p.Link.Archives {
		if !wanted(importPath) {
			continue
		}
		a, err := readArchive(path, p.Side.Root, isCompared)
		if err != nil {
			return nil, err
		}
		if hasNativeCode := a.native != sha256.Sum256(nil); hasNativeCode {
			prog.native[importPath] = a.native
		}
		for _, s := range a.symbols {
			prog.add(s)
		}
	}
	return prog, nil
}

// isCompared excludes the lists that go test generates, so that adding a test does not touch every row.
func isCompared(symbol string) bool {
	return !slices.Contains([]string{"main.tests", "main.benchmarks", "main.examples", "main.fuzzTargets"}, symbol)
}

func (p *program) add(s *symbol) {
	if p.digests[s.name] == nil {
		p.digests[s.name] = map[digest]bool{}
	}
	p.digests[s.name][s.digest] = true
	p.symbols[s.name] = *s
	for _, m := range s.methods {
		if s.isInterface {
			p.wanted[m.name] = true
		} else {
			p.methods[s.name] = append(p.methods[s.name], m)
		}
	}
	if s.isCode {
		p.byIndex[s.index] = append(p.byIndex[s.index], s.name)
	}
	for _, u := range s.uses {
		p.users[u.name] = append(p.users[u.name], use{name: s.name, isCall: u.isCall})
	}
}

// sameFile reports whether two files have the same content. Equal archives can have
// different paths: one side's is in its work directory, and the other's in the build cache.
func sameFile(a, b string) bool {
	if a == b {
		return true
	}
	textA, errA := os.ReadFile(a)
	textB, errB := os.ReadFile(b)
	return errors.Join(errA, errB) == nil && bytes.Equal(textA, textB)
}

// changedSince returns the symbols of p that are new or may behave differently.
func (p *program) changedSince(before *program) (names []string) {
	for name, digests := range p.digests {
		if !maps.Equal(digests, before.digests[name]) || p.mayImplementOthers(name, before) {
			names = append(names, name)
		}
	}
	return names
}

// affectedBy returns the functions that may behave differently if the named symbols
// do, each mapped to the nearest such symbol. They are the functions that use changed
// data or that can call a changed function directly, even if a short run does not.
// Calls through a func value or an interface are left for the traps to detect.
func (p *program) affectedBy(names []string) (functions map[string]string) {
	return p.transitiveUsers(names, func(used string, isCall bool) bool { return isCall || !p.symbols[used].isCode })
}

// innermostEdit returns an edited function that was inlined into symbol and has no
// edited function inlined into it. If there is none, it returns symbol.
func (p *program) innermostEdit(symbol string, edited map[string]bool) string {
	for _, callee := range p.editedCallees(symbol, edited) {
		if len(p.editedCallees(callee, edited)) == 0 {
			return callee
		}
	}
	return symbol
}

// editedCallees returns the other edited functions that were inlined into function.
func (p *program) editedCallees(function string, edited map[string]bool) []string {
	callees := seq.Map(p.symbols[function].inlined, p.nameOf)
	return seq.Filter(callees, func(name string) bool { return edited[name] && name != function })
}

// nameOf returns the name of an inlined function, or "" if p does not include its package.
func (p *program) nameOf(f inlinedFunc) string {
	if f.name != "" {
		return f.name
	}
	name, _ := seq.Find(p.byIndex[f.index], func(name string) bool { return strings.HasPrefix(name, f.pkg+".") })
	return name
}

// usersOfSyscallOrC returns the functions that call C or that refer to package
// syscall, either directly or through a variable.
func (p *program) usersOfSyscallOrC() (functions map[string]string) {
	var names []string
	for name, users := range p.users {
		if name == "runtime.cgocall" || strings.HasPrefix(name, "syscall.") {
			for _, user := range users {
				names = append(names, user.name)
			}
		}
	}
	return p.transitiveUsers(names, func(used string, _ bool) bool { return !p.symbols[used].isCode })
}

// transitiveUsers searches breadth first from names to their users, along the uses that
// follow accepts. It maps each function that it visits to the nearest of names.
func (p *program) transitiveUsers(names []string, follow func(used string, isCall bool) bool) map[string]string {
	functions := map[string]string{}
	origins := map[string]string{}
	queue := seq.Union(names)
	for _, name := range queue {
		origins[name] = name
	}
	for len(queue) > 0 {
		name := queue[0]
		queue = queue[1:]
		if p.symbols[name].isCode {
			linkerName := strings.ReplaceAll(name, "·", ".")
			functions[linkerName] = origins[name]
		}
		for _, user := range p.users[name] {
			if origins[user.name] == "" && follow(name, user.isCall) {
				origins[user.name] = origins[name]
				queue = append(queue, user.name)
			}
		}
	}
	return functions
}
