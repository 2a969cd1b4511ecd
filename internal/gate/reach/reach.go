// Package reach works out which benchmarks a change can touch.
//
// It compares the compiler's output for the two sides, symbol by symbol, and
// lists the changed functions of the new binary. The probe sets traps on those.
// The sides behave identically until they call such a function or read a changed
// file, so a benchmark that does neither is untouched. If in doubt, it is touched.
package reach

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// A Change is how two versions of a package's test binary, and their files, differ.
type Change struct {
	// AllTouched is the reason why every benchmark counts as touched, or nil.
	AllTouched error
	// Edited are the functions whose own compiled code is known to differ.
	Edited map[string]bool
	// Traps are the changed functions, and those that could read a changed file without the probe logging it.
	Traps probe.Traps
	// CrashingBinary is the path of a binary that crashes on entering a changed function that is not
	// Traps.AllowedAtStart, even before the probe has started. It is "" if no code differs.
	CrashingBinary string

	Root  string   // of the new side's copy
	Files []string // the paths that differ, relative to Root

	strays   []string            // the Files that are new, and that nothing seems to know of
	causes   map[string]string   // for each function with a trap, a description of what changed
	embedded map[string][]string // for each such function, the changed embedded files that it uses
}

// Between compares two compiled packages. files are the paths that differ between their copies.
func Between(ctx context.Context, before, after *build.Package, files []string) *Change {
	c := &Change{Root: after.Side.Root, Files: files, Edited: map[string]bool{}}
	c.AllTouched = c.analyse(ctx, before, after)
	return c
}

// analyse fills in c. An error is the reason why every benchmark counts as touched.
func (c *Change) analyse(ctx context.Context, before, after *build.Package) error {
	if err := checkSameBuild(before, after); err != nil {
		return err
	}
	var embedded map[string][]string
	if !c.onlySourceDiffers() {
		embedded, _ = after.Embedded(ctx) // only used to name files in the report
	}
	changed, err := c.changedFunctions(before, after, embedded)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(c.Files, isLibrary); i >= 0 {
		return fmt.Errorf("%s changed", c.Files[i])
	}
	c.strays = strayFiles(c.Files, before, after)
	readers, err := c.unloggedReaders(ctx, after)
	if err != nil {
		return err
	}
	c.setCauses(changed, readers)
	err = c.findTraps(ctx, after, changed, readers)
	if errors.Is(err, errNoTraps) && len(changed) == 0 && c.onlySourceDiffers() {
		return nil // there is no change for a trap to detect
	}
	return err
}

// checkSameBuild returns an error unless the sides were built in the same way.
func checkSameBuild(before, after *build.Package) error {
	flags := func(p *build.Package) string {
		return strings.ReplaceAll(strings.Join(p.Link.Flags, "\x00"), p.Side.Root, "")
	}
	switch {
	case before.Link == nil || after.Link == nil:
		return errors.New("go did not show how it links")
	case before.Toolchain.Version != after.Toolchain.Version:
		return errors.New("the toolchain changed")
	case flags(before) != flags(after):
		return errors.New("the linker's flags or the default GODEBUG changed")
	case before.RelDir() != after.RelDir():
		return errors.New("the package moved")
	}
	return nil
}

// changedFunctions fills in Edited, and maps each function that may behave differently to a
// description of the change that it reaches. An error means that every benchmark counts as touched.
// embedded lists the files that each package embeds.
func (c *Change) changedFunctions(
	before, after *build.Package, embedded map[string][]string,
) (map[string]string, error) {
	differs := func(importPath string) bool {
		return !sameFile(before.Link.Archives[importPath], after.Link.Archives[importPath])
	}
	old, err := readProgram(before, differs)
	if err != nil {
		return nil, err
	}
	current, err := readProgram(after, differs)
	if err != nil {
		return nil, err
	}
	if !maps.Equal(old.native, current.native) {
		return nil, errors.New("its C code changed")
	}
	names := current.changedSince(old)
	for _, name := range names {
		if current.symbols[name].isCode {
			c.Edited[name] = true
		}
	}
	c.findEmbedded(current, names, embedded)
	// A removed init task is not in names, but those of its importers are.
	if slices.ContainsFunc(names, isInitTask) {
		err = checkSameInitOrder(before, after, func(function string) bool {
			wasRead := old.symbols[function].isCode || current.symbols[function].isCode
			return wasRead || onlyComputes.MatchString(function)
		})
	}
	changed := current.affectedBy(names)
	for function, symbol := range changed {
		changed[function] = sourceName(current.innermostEdit(symbol, c.Edited))
	}
	return changed, cmp.Or(err, c.addReadersOfInitialisers(changed, old, current))
}

// addReadersOfInitialisers adds to changed the functions that use a variable which a changed initialiser
// sets, on either side. If the initialisers may do more than that, their traps touch every row.
func (c *Change) addReadersOfInitialisers(changed map[string]string, old, current *program) error {
	oldEffects, oldComplete := old.followInitialisers(old.changedSince(current))
	effects, complete := current.followInitialisers(current.changedSince(old))
	switch {
	case !complete:
		return nil
	case !oldComplete:
		return errors.New("an initialiser changed")
	}
	c.Traps.AllowedAtStart = effects.ran
	maps.Copy(oldEffects.variables, effects.variables)
	for function, variable := range current.affectedBy(slices.Collect(maps.Keys(oldEffects.variables))) {
		if changed[function] == "" {
			cause := current.innermostEdit(oldEffects.variables[variable], c.Edited)
			changed[function] = variable + ", which is set at start-up with " + sourceName(cause)
		}
	}
	return nil
}

var generatedSuffix = regexp.MustCompile(`(\.(func|gowrap|deferwrap)?\d+|-range\d+|-fm)+$`)

// sourceName returns the declaration that a symbol comes from, such as the function around a closure.
func sourceName(symbol string) string {
	return generatedSuffix.ReplaceAllString(strings.TrimLeft(strings.TrimPrefix(symbol, "type:"), "*"), "")
}

// findEmbedded fills in c.embedded. The compiler's output does not name embedded files,
// so it assumes that every changed variable of a package holds all of its changed ones.
func (c *Change) findEmbedded(p *program, changed []string, embedded map[string][]string) {
	c.embedded = map[string][]string{}
	for importPath, files := range embedded {
		changedFiles := seq.Filter(files, func(file string) bool { return slices.Contains(c.Files, file) })
		variables := seq.Filter(changed, func(name string) bool {
			return !p.symbols[name].isCode && strings.HasPrefix(name, importPath+".")
		})
		for function := range p.affectedBy(variables) {
			c.embedded[function] = append(c.embedded[function], changedFiles...)
		}
	}
}

// unloggedReaders returns the functions that can read a changed file without going
// through package os, where the probe logs accesses. Starting a program counts.
func (c *Change) unloggedReaders(ctx context.Context, p *build.Package) (map[string]bool, error) {
	anyFileDiffers := len(c.Files) > 0
	readers := map[string]bool{"syscall.forkExec": anyFileDiffers, "syscall.Exec": anyFileDiffers}
	if !slices.ContainsFunc(c.Files, c.isInput) {
		return readers, nil
	}
	sources, err := p.SourceDirs(ctx)
	if err != nil {
		return nil, err
	}
	nonStandard, err := readProgram(p, func(importPath string) bool { return sources[importPath] != "" })
	if err != nil {
		return nil, err
	}
	for function := range nonStandard.usersOfSyscallOrC() {
		readers[function] = true
	}
	return readers, nil
}

func (c *Change) setCauses(changed map[string]string, readers map[string]bool) {
	c.causes = map[string]string{}
	files := seq.Filter(c.Files, c.isInput)
	if len(files) == 0 {
		files = c.Files
	}
	for reader := range readers {
		names := filepath.ToSlash(ui.ShortList(files))
		c.causes[reader] = fmt.Sprintf("%s, which could read %s", shortName(reader), names)
	}
	for function, symbol := range changed {
		c.causes[function] = shortName(symbol)
	}
}

var importPathDirs = regexp.MustCompile(`(?:[\w.~%-]+/)+`)

// shortName reduces each import path in a symbol's name to its last element.
func shortName(symbol string) string { return importPathDirs.ReplaceAllString(symbol, "") }

// isInput reports whether any benchmark may read a changed file, as far as its name tells.
func (c *Change) isInput(path string) bool { return isData(path) && !slices.Contains(c.strays, path) }

func (c *Change) onlySourceDiffers() bool {
	return !slices.ContainsFunc(c.Files, func(path string) bool { return !IsSource(path) })
}
