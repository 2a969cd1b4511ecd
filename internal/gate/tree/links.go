package tree

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
)

// confineLinks rewrites the symlinks that came from git so that none points out of c.
func (c *Copy) confineLinks(ctx context.Context) error {
	type symlink struct{ path, target string }
	var links []symlink
	// Remove all links first, so that nothing is written through one.
	err := filepath.WalkDir(c.Root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type()&fs.ModeSymlink == 0 {
			return err
		}
		target, err := os.Readlink(path)
		if err != nil {
			return err
		}
		links = append(links, symlink{path, target})
		return os.Remove(path)
	})
	if err != nil {
		return err
	}
	for _, link := range links {
		rel, _ := Below(c.Root, link.path)
		if err := c.copyLink(ctx, filepath.Join(c.source.Root, rel), link.target, link.path); err != nil {
			return err
		}
	}
	return nil
}

// copyLink recreates at dest the user's symlink original, which points to target.
// A target in the user's tree becomes its counterpart in c; any other is copied.
func (c *Copy) copyLink(ctx context.Context, original, target, dest string) error {
	if err := os.MkdirAll(filepath.Dir(dest), 0o777); err != nil {
		return err
	}
	target = Abs(filepath.Dir(original), target)
	// Compare by name before resolving: symlinks along a path in the tree must
	// be followed as this side has them, not as the working tree does.
	if !Contains(c.source.Root, target) {
		target = Resolve(target)
	}
	if rel, ok := Below(c.source.Root, target); ok {
		return relativeLink(filepath.Join(c.Root, rel), dest)
	}
	info, err := os.Stat(target)
	switch {
	case err != nil:
		return os.Symlink(c.AuxPath("missing-"+filepath.Base(target)), dest)
	case info.Mode()&fs.ModeDevice != 0:
		return os.Symlink(target, dest)
	}
	// Reuse a target that has already been copied. This also ends symlink loops.
	for _, p := range c.copied {
		if rel, ok := Below(p.from, target); ok && p.isLinkTarget {
			return relativeLink(filepath.Join(c.Root, p.name, rel), dest)
		}
	}
	name, _ := Below(c.Root, dest)
	p := ignoredPath{name: name, from: target, isLinkTarget: true}
	p.large = Contains(target, c.source.Root) || !c.source.sizeOf(target).fits(limitEach)
	return c.copyOrDefer(ctx, p)
}

func relativeLink(target, dest string) error {
	rel, err := filepath.Rel(Resolve(filepath.Dir(dest)), target)
	if err != nil {
		return err
	}
	return os.Symlink(rel, dest)
}
