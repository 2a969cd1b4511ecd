package reach

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/build"
)

// initTask ends the name of a package's list of initialisers.
const initTask = "..inittask"

// A program is the symbols of the packages that the sides do not share.
type program struct {
	// An instance of a generic function, say, is defined by every package that uses it.
	digests map[string]map[[sha256.Size]byte]bool
	isCode  map[string]bool
	users   map[string][]use // by the symbol that is used
	native  map[string][sha256.Size]byte
}

func readProgram(p, other *build.Package) (*program, error) {
	prog := &program{map[string]map[[sha256.Size]byte]bool{}, map[string]bool{}, map[string][]use{}, map[string][sha256.Size]byte{}}
	for importPath, path := range p.Link.Archives {
		if sameFile(path, other.Link.Archives[importPath]) {
			continue
		}
		a, err := readArchive(path, p.Side.Root)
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

func (p *program) add(s *symbol) {
	const emptyTask = 8
	// go test generates these lists, and a new test is no change to the others.
	listsTests := slices.Contains([]string{"main.tests", "main.benchmarks", "main.examples", "main.fuzzTargets"}, s.name)
	if listsTests || strings.HasSuffix(s.name, initTask) && s.size == emptyTask {
		return
	}
	if p.digests[s.name] == nil {
		p.digests[s.name] = map[[sha256.Size]byte]bool{}
	}
	p.digests[s.name][s.digest] = true
	p.isCode[s.name] = s.isCode
	for _, u := range s.uses {
		p.users[u.name] = append(p.users[u.name], use{s.name, u.isCall})
	}
}

func sameFile(a, b string) bool {
	if a == b || b == "" {
		return a == b
	}
	// What one side has just compiled, the other finds in the cache.
	first, err := os.ReadFile(a)
	second, otherErr := os.ReadFile(b)
	return errors.Join(err, otherErr) == nil && bytes.Equal(first, second)
}

// differing returns the symbols that p has in another form than before, or an
// error that says why the difference is in everything.
func (p *program) differing(before *program) (names []string, err error) {
	if !maps.Equal(p.native, before.native) {
		return nil, errors.New("its C code changed")
	}
	for name, digests := range p.digests {
		if !maps.Equal(digests, before.digests[name]) {
			names = append(names, name)
		}
	}
	// Nothing that runs refers to an initialiser that was added or removed.
	for _, name := range slices.Concat(names, slices.Collect(maps.Keys(before.digests))) {
		if importPath, ok := strings.CutSuffix(name, initTask); ok && !maps.Equal(p.digests[name], before.digests[name]) {
			return nil, fmt.Errorf("the initialisers of %s changed", importPath)
		}
	}
	return names, nil
}

// spread returns the functions that may behave differently if these symbols do:
// those that use changed data, and those that can call a changed function
// directly, whether or not they do in a short run. Calls through a func value
// or an interface are left to be seen as they happen.
func (p *program) spread(names []string) (functions map[string]bool) {
	functions = map[string]bool{}
	seen := map[string]bool{}
	for queue := slices.Clone(names); len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		if seen[name] {
			continue
		}
		if seen[name] = true; p.isCode[name] {
			functions[strings.ReplaceAll(name, "·", ".")] = true // as the linker writes it
		}
		for _, user := range p.users[name] {
			if user.isCall || !p.isCode[name] {
				queue = append(queue, user.name)
			}
		}
	}
	return functions
}
