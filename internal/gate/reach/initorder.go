package reach

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// isInitTask reports whether symbol is a package's list of initialisers and imports.
func isInitTask(symbol string) bool { return strings.HasSuffix(symbol, "..inittask") }

// checkSameInitOrder returns an error if an initialiser has moved, which no trap can detect.
// So it does if only one side has an initialiser whose effects are not followed.
func checkSameInitOrder(before, after *build.Package, isFollowed func(function string) bool) error {
	old, oldErr := initOrder(before)
	current, currentErr := initOrder(after)
	if err := errors.Join(oldErr, currentErr); err != nil {
		return err
	}
	toMatch := func(these, others []use) []use {
		return seq.Filter(these, func(f use) bool { return slices.Contains(others, f) || !isFollowed(f.name) })
	}
	if !slices.Equal(toMatch(old, current), toMatch(current, old)) {
		return errors.New("the initialisers or their order changed")
	}
	return nil
}

// initOrder returns p's initialisers in the linker's order. At each step that is
// the first package, by name, whose imports are all initialised.
func initOrder(p *build.Package) (functions []use, err error) {
	pending := map[string]*symbol{}
	for _, path := range p.Link.Archives {
		a, err := readArchive(path, p.Side.Root, isInitTask)
		if err != nil {
			return nil, err
		}
		for _, task := range a.symbols {
			pending[task.name] = task
		}
	}
	isPending := func(name string) bool { return pending[name] != nil }
	isReady := func(name string) bool {
		return isPending(name) && !slices.ContainsFunc(pending[name].imports, isPending)
	}
	names := slices.Sorted(maps.Keys(pending))
	for range names {
		next := slices.IndexFunc(names, isReady)
		if next < 0 {
			return nil, errFormat
		}
		functions = append(functions, pending[names[next]].uses...)
		delete(pending, names[next])
	}
	return functions, nil
}
