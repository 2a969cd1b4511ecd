// Package tree copies a revision or the working tree to a folder that
// benchmarks may write to. Nothing in a copy leads back to the user's files: no
// link, no path in go.mod or go.work, no environment variable, and no .git above it.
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

	"github.com/boardbench/boardbench/internal/gate/git"
	"github.com/boardbench/boardbench/internal/sys/proc"
)

// WorkingTree stands for the files as they are now, where a commit is asked for.
const WorkingTree = ""

// A Source is the user's repository.
type Source struct {
	git.Repo
	scratch
	listing *git.Listing
	ignored []ignoredPath
	inTree  *regexp.Regexp
}

// NewSource lists the working tree of repo. The caller must Close it.
func NewSource(ctx context.Context, repo git.Repo) (*Source, error) {
	listing, err := repo.List(ctx)
	if err != nil {
		return nil, err
	}
	s := &Source{Repo: repo, listing: listing}
	if s.scratch, err = newScratch(ctx, repo.Root); err != nil {
		return nil, err
	}
	s.ignored, s.inTree = s.classifyIgnored(), s.rootPattern()
	return s, nil
}

// NotFetched reports whether the copies lack what lies outside the sparse checkout of a partial clone.
func (s *Source) NotFetched() bool { return s.listing.NotFetched }

// A Copy is one side's files.
type Copy struct {
	Root   string
	Place  proc.Place // the counterpart of the user's folder and environment
	Absent []string   // submodules that were never fetched
	// Workspace is the user's go.work, if it lies outside the repository.
	Workspace string

	source  *Source
	slot    int
	private string // for what belongs to the copy but not in it

	mu       sync.Mutex    // guards the next three
	copied   []ignoredPath // not from git, and so the same on both sides
	large    []ignoredPath // not copied unless they are needed
	leftOut  []ignoredPath // those of them that are not here whole
	contents Contents
}

// Copy writes commit to the folder with a number that no other copy has. Each number has
// the same path in each run, as go's build cache goes by paths, and all paths are of one
// length, so that those in the binaries are too. env adds to the user's environment.
func (s *Source) Copy(ctx context.Context, commit string, slot int, env []string) (*Copy, error) {
	name := fmt.Sprintf("copy%02d", slot)
	c := &Copy{Root: s.copies.Path(name), source: s, slot: slot, private: s.copies.Path(name + "-private")}
	if err := errors.Join(os.Mkdir(c.Root, 0o777), os.MkdirAll(c.Private("tmp"), 0o777)); err != nil {
		return nil, err
	}
	var err error
	if commit == WorkingTree {
		err = c.snapshot(ctx)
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
	if err := c.redirectModules(); err != nil {
		return nil, err
	}
	return c, c.setEnvironment(ctx, env)
}

// Remove deletes c, which frees its number.
func (c *Copy) Remove() error {
	return errors.Join(proc.Scratch(c.Root).Remove(), proc.Scratch(c.private).Remove(), c.removeTemporary())
}

// Private returns a path that belongs to c, beside its files.
func (c *Copy) Private(name string) string { return filepath.Join(c.private, name) }

// Counterpart returns the place in c of a path in the user's tree. Other paths have none.
func (c *Copy) Counterpart(path string) (string, bool) {
	if rel, ok := Below(c.source.Root, Resolve(path)); ok {
		return filepath.Join(c.Root, rel), true
	}
	return path, false
}
