// Package reach works out which benchmarks a change can touch.
//
// It compares the compiler's output for the two sides, symbol by symbol, and
// lists the changed functions of the new binary, on which the probe sets traps. The
// sides do the same until they meet such a function or read a changed file, so a
// benchmark that does neither is untouched. In any doubt, it is touched.
package reach

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/tree"
	"github.com/boardbench/boardbench/internal/sys/lazy"
)

// A Change is how two versions of a package's test binary, and their files, differ.
type Change struct {
	// Everywhere says why every benchmark is touched, or is nil.
	Everywhere error
	// Edited are the functions whose own compiled code differs, where that is known.
	Edited map[string]bool
	// Traps are the changed functions, and those that could read a changed file unlogged.
	Traps probe.Traps
	// Crashing is a binary that crashes at a trap, even before the probe has started. It is "" if no code differs.
	Crashing string

	Root  string   // of the new side's copy
	Files []string // that differ, from Root

	causes   map[string]string   // what has changed for each function with a trap
	embedded map[string][]string // the changed files that each such function has compiled in
}

// Between compares two compiled packages. files are the paths that differ between their copies.
func Between(ctx context.Context, before, after *build.Package, files []string) *Change {
	c := &Change{Root: after.Side.Root, Files: files, Edited: map[string]bool{}}
	c.Everywhere = c.find(ctx, before, after)
	return c
}

// changedFunctions fills in Edited, and returns the functions that may behave differently, each with
// a changed symbol that it reaches, or an error that says why the difference is in everything.
// embedded are the files that each package embeds.
func (c *Change) changedFunctions(before, after *build.Package, embedded map[string][]string) (map[string]string, error) {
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
	names := current.differing(old)
	for _, name := range names {
		if current.isCode[name] {
			c.Edited[name] = true
		}
	}
	c.findEmbedded(current, names, embedded)
	// The importers of a task that is gone have changed too.
	if slices.ContainsFunc(names, isInitTask) {
		err = initialisedAlike(before, after)
	}
	changed := current.spread(names)
	for function, cause := range changed {
		changed[function] = current.innermost(cause, c.Edited)
	}
	return changed, err
}

// findEmbedded takes all changed variables of a package to hold its changed embedded files, as the compiler's output does not name them.
func (c *Change) findEmbedded(p *program, changed []string, embedded map[string][]string) {
	c.embedded = map[string][]string{}
	for importPath, files := range embedded {
		files = slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !slices.Contains(c.Files, file) })
		variables := slices.DeleteFunc(slices.Clone(changed), func(name string) bool { return p.isCode[name] || !strings.HasPrefix(name, importPath+".") })
		for function := range p.spread(variables) {
			c.embedded[function] = append(c.embedded[function], files...)
		}
	}
}

func (c *Change) find(ctx context.Context, before, after *build.Package) error {
	if err := builtAlike(before, after); err != nil {
		return err
	}
	var embedded map[string][]string
	if !c.onlySourceDiffers() {
		embedded, _ = after.Embedded(ctx) // it only serves to name files
	}
	changed, err := c.changedFunctions(before, after, embedded)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(c.Files, isLibrary); i >= 0 {
		return fmt.Errorf("%s changed", c.Files[i])
	}
	readers, err := c.unloggedReaders(ctx, after)
	if err != nil {
		return err
	}
	c.setCauses(changed, readers)
	err = c.findTraps(ctx, after, changed, readers)
	if errors.Is(err, errNoTraps) && len(changed) == 0 && c.onlySourceDiffers() {
		return nil
	}
	return err
}

func (c *Change) setCauses(changed map[string]string, readers map[string]bool) {
	c.causes = map[string]string{}
	files := slices.DeleteFunc(slices.Clone(c.Files), func(file string) bool { return !isData(file) })
	if len(files) == 0 {
		files = c.Files
	}
	for reader := range readers {
		c.causes[reader] = fmt.Sprintf("%s, which could read %s", shortName(reader), filepath.ToSlash(ui.Some(files)))
	}
	for function, symbol := range changed {
		c.causes[function] = shortName(symbol)
	}
}

var folders = lazy.Regexp(`(?:[\w.~%-]+/)+`)

// shortName drops the folders of each package in a symbol's name.
func shortName(symbol string) string { return folders().ReplaceAllString(symbol, "") }

func builtAlike(before, after *build.Package) error {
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
	case before.Folder() != after.Folder():
		return errors.New("the package moved")
	}
	return nil
}

// unloggedReaders returns the functions that can read a changed file without package os, which logs it.
func (c *Change) unloggedReaders(ctx context.Context, p *build.Package) (map[string]bool, error) {
	startsProgram := len(c.Files) > 0
	readers := map[string]bool{"syscall.forkExec": startsProgram, "syscall.Exec": startsProgram}
	if !slices.ContainsFunc(c.Files, isData) {
		return readers, nil
	}
	sources, err := p.Sources(ctx)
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

func (c *Change) onlySourceDiffers() bool {
	return !slices.ContainsFunc(c.Files, func(path string) bool { return !isSource(path) })
}

// NeedsLongRuns reports whether a run of one op is too little to go by. It is
// enough if only comments and documents changed, unless it opened a file of the
// copy with such a document's extension: a later op may then open the document.
func (c *Change) NeedsLongRuns(accessed []probe.Access) bool {
	opened := map[string]bool{} // by extension
	for _, access := range accessed {
		if access.Opened && tree.Contains(c.Root, access.Path) {
			opened[filepath.Ext(access.Path)] = true
		}
	}
	return c.Crashing != "" || slices.ContainsFunc(c.Files, func(path string) bool {
		return isData(path) || isDocument(path) && opened[filepath.Ext(path)]
	})
}

// NeedsWatching reports whether a run that the probe did not watch may have met a difference.
func (c *Change) NeedsWatching() bool { return c.Crashing != "" || !c.onlySourceDiffers() }

// MetBy returns the changed function or variable that a has reached, if any, and the changed files that it may have read.
func (c *Change) MetBy(a probe.Activity) (code string, files []string) {
	files = slices.Clone(c.embedded[a.Trap])
	for _, access := range a.Files {
		for _, path := range append(tree.LinksOn(access.Path), filepath.Clean(access.Path), tree.Resolve(access.Path)) {
			name, ours := tree.Below(c.Root, path)
			for _, file := range c.Files {
				if ours && exposes(name, access.Opened, file) {
					files = append(files, file)
				}
			}
		}
	}
	for i, file := range files {
		files[i] = filepath.ToSlash(file)
	}
	return cmp.Or(c.causes[a.Trap], a.Trap), slices.Compact(slices.Sorted(slices.Values(files)))
}

// CauseOfCrash returns what has changed for the function at which Crashing stopped, by the stack that it printed.
func (c *Change) CauseOfCrash(output string) string {
	for line := range strings.Lines(output) {
		function := strings.TrimSpace(line[:max(strings.LastIndex(line, "("), 0)])
		if cause := c.causes[function]; cause != "" {
			return cause
		}
	}
	return "changed code"
}

// exposes counts all that is in an opened folder as read, as os.Root opens files unlogged.
func exposes(accessed string, opened bool, file string) bool {
	return accessed == file || (opened && tree.Contains(accessed, file))
}
