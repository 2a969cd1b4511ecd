// Package reach works out which benchmarks a change can touch.
//
// It compares the compiler's output for the two sides, symbol by symbol, and
// makes a copy of the new binary in which every changed function is a trap. The
// sides do the same until they meet such a function or read a changed file, so a
// benchmark that does neither is untouched. In any doubt, it is touched.
package reach

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/harness"
	"github.com/boardbench/boardbench/internal/gate/tree"
)

// A Change is how two versions of a package's test binary, and their files, differ.
type Change struct {
	// Everywhere says why every benchmark is touched, or is nil.
	Everywhere error
	// Trapped is the binary that crashes on reaching changed code, unless Everywhere.
	Trapped string
	// Edited are the functions whose own compiled code differs, where that is known.
	Edited map[string]bool

	root        string
	files       []string // that differ, from root
	codeDiffers bool
}

// Between compares two compiled packages. files are the paths that differ between their copies.
func Between(ctx context.Context, before, after *build.Package, files []string) *Change {
	c := &Change{root: after.Side.Root, files: files, Edited: map[string]bool{}}
	c.Everywhere = c.setTraps(ctx, before, after)
	return c
}

func (c *Change) setTraps(ctx context.Context, before, after *build.Package) error {
	if err := builtAlike(before, after); err != nil {
		return err
	}
	differs := func(importPath string) bool {
		return !sameFile(before.Link.Archives[importPath], after.Link.Archives[importPath])
	}
	old, err := readProgram(before, differs)
	if err != nil {
		return err
	}
	current, err := readProgram(after, differs)
	if err != nil {
		return err
	}
	if !maps.Equal(old.native, current.native) {
		return errors.New("its C code changed")
	}
	names := current.differing(old)
	// The importers of a task that is gone have changed too.
	if slices.ContainsFunc(names, isInitTask) {
		if err := initialisedAlike(before, after); err != nil {
			return err
		}
	}
	for _, name := range names {
		if current.isCode[name] {
			c.Edited[name] = true
		}
	}
	if i := slices.IndexFunc(c.files, isLibrary); i >= 0 {
		return fmt.Errorf("%s changed", c.files[i])
	}

	changed := current.spread(names)
	c.Trapped = after.Binary + ".trapped"
	trapped, err := setTraps(ctx, after, c.Trapped, func(function string) bool {
		c.codeDiffers = c.codeDiffers || changed[function]
		return changed[function] || c.couldReadUnseen(function, current)
	})
	if errors.Is(err, errNoTraps) && len(changed) == 0 && !c.dataDiffers() {
		err = nil
	}
	if !trapped {
		c.Trapped = after.Binary
	}
	return err
}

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

// isLibrary reports whether the system's linker or loader may read path.
func isLibrary(path string) bool {
	return slices.Contains([]string{".a", ".o", ".so", ".dylib", ".dll", ".lib"}, filepath.Ext(path)) || strings.Contains(path, ".so.")
}

// couldReadUnseen reports whether function can read a changed file behind the back of package os.
func (c *Change) couldReadUnseen(function string, p *program) bool {
	if function == "syscall.forkExec" || function == "syscall.Exec" {
		return len(c.files) > 0
	}
	opensItself := slices.ContainsFunc([]string{"syscall.Open", "syscall.Openat", "syscall.openat"}, func(open string) bool {
		return slices.Contains(p.users[open], use{function, true})
	})
	return (opensItself || function == "golang.org/x/sys/unix.openat" || strings.Contains(function, "._Cfunc_") || strings.Contains(function, "._C2func_")) && c.dataDiffers()
}

func (c *Change) dataDiffers() bool { return slices.ContainsFunc(c.files, isData) }

func isData(path string) bool { return filepath.Ext(path) != ".go" || inTestdata(path) }

func inTestdata(path string) bool {
	return slices.Contains(strings.Split(path, string(filepath.Separator)), "testdata")
}

// NeedsLongRuns reports whether a run of one op is too little to go by. It is
// enough if only comments and documents changed, and it opened none of the copy's files.
func (c *Change) NeedsLongRuns(run harness.Report) bool {
	isDocument := func(path string) bool { return filepath.Ext(path) == ".md" && !inTestdata(path) }
	opensFiles := slices.ContainsFunc(run.Files, func(access harness.Access) bool {
		_, ours := tree.Below(c.root, access.Path)
		return ours && access.Opened
	})
	return c.codeDiffers || slices.ContainsFunc(c.files, func(path string) bool { return isData(path) && (opensFiles || !isDocument(path)) })
}

// ReadBy reports whether a run of Trapped may have read a file that differs.
func (c *Change) ReadBy(run harness.Report) bool {
	if !run.Watched {
		return c.dataDiffers()
	}
	for _, access := range run.Files {
		for _, path := range append(tree.LinksOn(access.Path), filepath.Clean(access.Path), tree.Resolve(access.Path)) {
			name, ours := tree.Below(c.root, path)
			if ours && slices.ContainsFunc(c.files, func(file string) bool { return exposes(name, access.Opened, file) }) {
				return true
			}
		}
	}
	return false
}

// exposes counts all that is in an opened folder as read, as os.Root opens files unlogged.
func exposes(accessed string, opened bool, file string) bool {
	_, inside := tree.Below(accessed, file)
	return accessed == file || (opened && inside)
}
