package tree

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
)

// confineLinks rewrites the links that came from git, whose targets may be anywhere.
func (c *Copy) confineLinks(ctx context.Context) error {
	targets := map[string]string{}
	var links []string
	err := filepath.WalkDir(c.Root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type()&fs.ModeSymlink != 0 {
			links = append(links, path)
			targets[path], err = os.Readlink(path)
			if err == nil {
				err = os.Remove(path)
			}
		}
		return err
	})
	for _, link := range links {
		if err == nil {
			rel, _ := Below(c.Root, link)
			err = c.linkTo(ctx, filepath.Join(c.source.Root, rel), targets[link], link)
		}
	}
	return err
}

// linkTo makes at stand for a link to target that lies at original. A target in
// the user's tree becomes its counterpart, and one outside is copied.
func (c *Copy) linkTo(ctx context.Context, original, target, at string) error {
	if err := os.MkdirAll(filepath.Dir(at), 0o777); err != nil {
		return err
	}
	target = Abs(filepath.Dir(original), target)
	// By name first: links on the way are this side's, not the working tree's.
	if !Contains(c.source.Root, target) {
		target = Resolve(target)
	}
	if rel, ok := Below(c.source.Root, target); ok {
		return relativeLink(filepath.Join(c.Root, rel), at)
	}
	info, err := os.Stat(target)
	switch {
	case err != nil:
		return os.Symlink(c.Private("missing-"+filepath.Base(target)), at)
	case info.Mode()&fs.ModeDevice != 0:
		return os.Symlink(target, at)
	}
	// A link into what is copied already, or a loop, needs no second copy.
	for _, p := range c.copied {
		if rel, ok := Below(p.from, target); ok && p.linked {
			return relativeLink(filepath.Join(c.Root, p.name, rel), at)
		}
	}
	name, _ := Below(c.Root, at)
	p := ignoredPath{name: name, from: target, linked: true}
	p.large = Contains(target, c.source.Root) || !c.source.sizeOf(target).fits(limitEach)
	return c.copyOrDefer(ctx, p)
}

func relativeLink(target, at string) error {
	rel, err := filepath.Rel(Resolve(filepath.Dir(at)), target)
	if err != nil {
		return err
	}
	return os.Symlink(rel, at)
}
