package reach

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/probe"
	"github.com/boardbench/boardbench/internal/gate/tree"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// NeedsLongRuns reports whether a run of one op is too short to show that a row is untouched.
// One op is enough if only comments, documents and stray files changed, unless it opened a file
// in the copy with the same extension as one of those: a later op may then open that one.
func (c *Change) NeedsLongRuns(accessed []probe.Access) bool {
	opened := map[string]bool{} // by extension
	for _, access := range accessed {
		if access.Opened && tree.Contains(c.Root, access.Path) {
			opened[filepath.Ext(access.Path)] = true
		}
	}
	codeDiffers := c.CrashingBinary != ""
	return codeDiffers || slices.ContainsFunc(c.Files, func(path string) bool {
		return c.isInput(path) || (!IsSource(path) && opened[filepath.Ext(path)])
	})
}

// NeedsWatching reports whether a run that the probe did not watch could have reached the change.
func (c *Change) NeedsWatching() bool { return c.CrashingBinary != "" || !c.onlySourceDiffers() }

// ReachedBy returns the changed function or variable that a reached, if any, and the
// changed files that it may have read.
func (c *Change) ReachedBy(a probe.Activity) (code string, files []string) {
	files = slices.Clone(c.embedded[a.Trap])
	for _, access := range a.Files {
		files = append(files, c.filesReadBy(access)...)
	}
	return cmp.Or(c.causes[a.Trap], a.Trap), seq.Union(seq.Map(files, filepath.ToSlash))
}

// filesReadBy returns the changed files that an access may have read, including symlinks
// that it followed. Everything in an opened directory counts, as os.Root does not log its accesses.
func (c *Change) filesReadBy(access probe.Access) (files []string) {
	paths := append(tree.SymlinksIn(access.Path), filepath.Clean(access.Path), tree.Resolve(access.Path))
	for _, path := range paths {
		name, inCopy := tree.Below(c.Root, path)
		if !inCopy {
			continue
		}
		for _, file := range c.Files {
			if name == file || (access.Opened && tree.Contains(name, file)) {
				files = append(files, file)
			}
		}
	}
	return files
}

// CauseOfCrash describes the change at which CrashingBinary stopped, from the stack trace in its output.
func (c *Change) CauseOfCrash(output string) string {
	for line := range strings.Lines(output) {
		arguments := max(strings.LastIndex(line, "("), 0)
		function := strings.TrimSpace(line[:arguments])
		if cause := c.causes[function]; cause != "" {
			return cause
		}
	}
	return "changed code"
}
