// Package tree copies a revision or the working tree to a directory that
// benchmarks may write to. A copy has no link to the user's files: no symlink,
// no path in go.mod or go.work, no environment variable, and no .git above it.
package tree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"time"

	"github.com/boardbench/boardbench/internal/gate/git"
	"github.com/boardbench/boardbench/internal/sys/proc"
)

// WorkingTree is passed in place of a commit to copy the files as they are now.
const WorkingTree = ""

// A Source is the user's repository.
type Source struct {
	git.Repo
	scratch
	listing     *git.Listing
	ignored     []ignoredPath
	emptyDirs   []string       // relative to Root; git lists none
	rootPattern *regexp.Regexp // matches each way to spell Root
	// ignoredUntil is the latest modification time of a copied ignored file. All other files of a copy are later.
	ignoredUntil time.Time
}

// NewSource lists the working tree of repo. The caller must Close it.
func NewSource(ctx context.Context, repo git.Repo) (*Source, error) {
	listing, err := repo.List(ctx)
	if err != nil {
		return nil, err
	}
	const timestampStep = 2 * time.Second // of the coarsest file systems
	s := &Source{Repo: repo, listing: listing, ignoredUntil: time.Now().Add(-2 * timestampStep).Truncate(timestampStep)}
	if err := s.create(ctx, repo.Root); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.ignored = s.classifyIgnored()
	s.emptyDirs = s.findEmptyDirs()
	s.rootPattern = s.compileRootPattern()
	return s, nil
}

// NotFetched reports whether the copies lack the files outside a partial clone's sparse checkout.
func (s *Source) NotFetched() bool { return s.listing.NotFetched }

// A Copy is one side's files.
type Copy struct {
	Root    string
	ExecEnv proc.ExecEnv // the counterpart of the user's folder and environment
	Absent  []string     // submodules that were never fetched
	// Workspace is the user's go.work, if it lies outside the repository.
	Workspace string

	source     *Source
	slot       int
	privateDir string   // holds auxiliary files, such as binaries, outside Root
	contents   Contents // set by Contents before any run, and only read afterwards

	// RemoveAdded reads large without mu, so it must not run during a copy.
	mu       sync.Mutex    // guards copied, large and deferred
	copied   []ignoredPath // not from git, and so the same on both sides
	large    []ignoredPath // copied only on demand
	deferred []ignoredPath // the large paths that are not yet fully copied
}

// Copy writes commit to the directory for slot, which no other copy may be using.
// env is added to the user's environment.
//
// A slot has the same path in every run, because go's build cache is keyed by
// path. All slots' paths have the same length, so the paths in the binaries do too.
// The root has the name of the user's, which a benchmark may look for among its parents.
func (s *Source) Copy(ctx context.Context, commit string, slot int, env []string) (*Copy, error) {
	name := fmt.Sprintf("copy%02d", slot)
	c := &Copy{
		Root:       s.copies.Path(name, filepath.Base(s.Root)),
		source:     s,
		slot:       slot,
		privateDir: s.private.Path(name),
	}
	if err := errors.Join(os.MkdirAll(c.Root, 0o777), os.MkdirAll(c.AuxPath("tmp"), 0o777)); err != nil {
		return nil, err
	}
	var err error
	if commit == WorkingTree {
		err = c.copyWorkingTree(ctx)
	} else {
		c.Absent, err = s.Export(ctx, commit, c.Root)
	}
	if err != nil {
		return nil, err
	}
	if err := c.confineLinks(ctx); err != nil {
		return nil, err
	}
	if err := s.Snapshot(ctx, cmp.Or(commit, "HEAD"), c.Root); err != nil {
		return nil, err
	}
	for _, p := range s.ignored {
		if err := c.copyOrDefer(ctx, p); err != nil {
			return nil, err
		}
	}
	for _, name := range s.emptyDirs {
		_ = os.MkdirAll(filepath.Join(c.Root, name), 0o777) // this side may have a file in its place
	}
	if err := c.redirectModules(); err != nil {
		return nil, err
	}
	return c, c.setEnvironment(ctx, env)
}

// Remove deletes c and frees its slot.
func (c *Copy) Remove() error {
	return errors.Join(proc.RemoveAll(c.Root), proc.RemoveAll(c.privateDir), c.removeTemporary())
}

// AuxPath returns the path for an auxiliary file of c, outside Root.
func (c *Copy) AuxPath(name string) string { return filepath.Join(c.privateDir, name) }

// Counterpart maps a path in the user's tree to the same path in c. For any
// other path it returns the path and false.
func (c *Copy) Counterpart(path string) (string, bool) {
	if rel, ok := Below(c.source.Root, Resolve(path)); ok {
		return filepath.Join(c.Root, rel), true
	}
	return path, false
}
