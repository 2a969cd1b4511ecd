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
)

// A program is the symbols of some of the packages in a binary.
type program struct {
	// An instance of a generic function, say, is defined by every package that uses it.
	digests map[string]map[[sha256.Size]byte]bool
	isCode  map[string]bool
	users   map[string][]use // by the symbol that is used
	inlined map[string][]inlined
	byIndex map[uint32][]string // the functions that have it in their package
	native  map[string][sha256.Size]byte
}

// readProgram reads the packages of p's binary that are wanted.
func readProgram(p *build.Package, wanted func(importPath string) bool) (*program, error) {
	prog := &program{
		digests: map[string]map[[sha256.Size]byte]bool{}, isCode: map[string]bool{}, users: map[string][]use{},
		inlined: map[string][]inlined{}, byIndex: map[uint32][]string{}, native: map[string][sha256.Size]byte{},
	}
	for importPath, path := range p.Link.Archives {
		if !wanted(importPath) {
			continue
		}
		a, err := readArchive(path, p.Side.Root, isCompared)
		if err != nil {
			return nil, err
		}
		if a.native != sha256.Sum256(nil) {
			prog.native[importPath] = a.native
		}
		for _, s := range a.symbols {
			prog.add(s)
		}
	}
	return prog, nil
}

// isCompared leaves out the lists that go test generates, as a new test is no change to the others.
func isCompared(symbol string) bool {
	return !slices.Contains([]string{"main.tests", "main.benchmarks", "main.examples", "main.fuzzTargets"}, symbol)
}

func (p *program) add(s *symbol) {
	if p.digests[s.name] == nil {
		p.digests[s.name] = map[[sha256.Size]byte]bool{}
	}
	p.digests[s.name][s.digest] = true
	p.isCode[s.name], p.inlined[s.name] = s.isCode, s.inlined
	if s.isCode {
		p.byIndex[s.index] = append(p.byIndex[s.index], s.name)
	}
	for _, u := range s.uses {
		p.users[u.name] = append(p.users[u.name], use{s.name, u.isCall})
	}
}

func sameFile(a, b string) bool {
	if a == b {
		return true
	}
	// What one side has just compiled, the other finds in the cache.
	first, err := os.ReadFile(a)
	second, otherErr := os.ReadFile(b)
	return errors.Join(err, otherErr) == nil && bytes.Equal(first, second)
}

// differing returns the symbols that p has in another form than before.
func (p *program) differing(before *program) (names []string) {
	for name, digests := range p.digests {
		if !maps.Equal(digests, before.digests[name]) {
			names = append(names, name)
		}
	}
	return names
}

// spread returns the functions that may behave differently if these symbols do:
// those that use changed data, and those that can call a changed function
// directly, whether or not they do in a short run. Calls through a func value
// or an interface are left to be seen as they happen. With each goes the nearest of the symbols.
func (p *program) spread(names []string) (functions map[string]string) {
	return p.follow(names, func(used string, isCall bool) bool { return isCall || !p.isCode[used] })
}

// innermost returns the edited function that was inlined into a symbol and has no such function in it, or else the symbol.
func (p *program) innermost(symbol string, edited map[string]bool) string {
	editedIn := func(function string) (names []string) {
		for _, f := range p.inlined[function] {
			if i := slices.IndexFunc(p.byIndex[f.index], func(name string) bool { return strings.HasPrefix(name, f.pkg+".") }); f.name == "" && i >= 0 {
				f.name = p.byIndex[f.index][i]
			}
			if edited[f.name] && f.name != function {
				names = append(names, f.name)
			}
		}
		return names
	}
	for _, inner := range editedIn(symbol) {
		if len(editedIn(inner)) == 0 {
			return inner
		}
	}
	return symbol
}

// usersOfSyscallOrC returns the functions that call C, or that refer to package
// syscall, by themselves or through a variable.
func (p *program) usersOfSyscallOrC() (functions map[string]string) {
	var names []string
	for name, users := range p.users {
		if name == "runtime.cgocall" || strings.HasPrefix(name, "syscall.") {
			for _, user := range users {
				names = append(names, user.name)
			}
		}
	}
	return p.follow(names, func(used string, _ bool) bool { return !p.isCode[used] })
}

// follow returns the functions among names, and among their users by any chain of uses
// that counts. With each goes the name from which the shortest such chain starts.
func (p *program) follow(names []string, counts func(used string, isCall bool) bool) (functions map[string]string) {
	functions = map[string]string{}
	origins := map[string]string{}
	queue := slices.Compact(slices.Sorted(slices.Values(names)))
	for _, name := range queue {
		origins[name] = name
	}
	for ; len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		if p.isCode[name] {
			functions[strings.ReplaceAll(name, "·", ".")] = origins[name] // as the linker writes it
		}
		for _, user := range p.users[name] {
			if origins[user.name] == "" && counts(name, user.isCall) {
				origins[user.name], queue = origins[name], append(queue, user.name)
			}
		}
	}
	return functions
}
