package tree

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/sys/lazy"
)

// An ignoredPath is a file or folder that git does not have: an ignored one, or the
// target of a link out of the tree. Every side gets a copy of the same one.
type ignoredPath struct {
	name   string // from the root of a copy
	from   string
	large  bool
	linked bool
}

type size struct{ bytes, files int64 }

// Ignored paths within these limits are copied at once, and the others when they are needed.
var (
	limitEach  = size{32 << 20, 2_000}
	limitTotal = size{256 << 20, 20_000}
)

// Limits states what makes an ignored path large.
const Limits = "over 32 MiB or 2,000 files each, or 256 MiB or 20,000 files in all"

func (n size) fits(limit size) bool { return n.bytes <= limit.bytes && n.files <= limit.files }

// sizeOf stops counting past limitEach.
func (s *Source) sizeOf(root string) (n size) {
	_ = s.walk(root, func(_ string, entry fs.DirEntry) error {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			n.bytes += info.Size()
		}
		n.files++
		if !n.fits(limitEach) {
			return fs.SkipAll
		}
		return nil
	})
	return n
}

// compiled matches what the go command would silently build without.
var compiled = lazy.Regexp(`^(vendor|go\.(mod|sum|work|work\.sum))$|\.(go|s|S|c|cc|cpp|h|syso|pgo)$`)

func (s *Source) classifyIgnored() (paths []ignoredPath) {
	sizes := map[string]size{}
	for _, name := range s.listing.Ignored {
		p := ignoredPath{name: filepath.FromSlash(name), from: filepath.Join(s.Root, name)}
		paths, sizes[p.name] = append(paths, p), s.sizeOf(p.from)
	}
	slices.SortStableFunc(paths, func(a, b ignoredPath) int { return cmp.Compare(sizes[a.name].bytes, sizes[b.name].bytes) })
	var total size
	for i, p := range paths {
		n := sizes[p.name]
		sum := size{total.bytes + n.bytes, total.files + n.files}
		if n.fits(limitEach) && sum.fits(limitTotal) {
			total = sum
		} else {
			paths[i].large = !compiled().MatchString(filepath.Base(p.name))
		}
	}
	return paths
}

func (c *Copy) copyOrDefer(ctx context.Context, p ignoredPath) error {
	if p.large {
		c.large, c.leftOut = append(c.large, p), append(c.leftOut, p)
		return nil
	}
	return c.copyIgnored(ctx, p)
}

func (c *Copy) copyIgnored(ctx context.Context, p ignoredPath) error {
	to := filepath.Join(c.Root, p.name)
	if info, err := os.Lstat(to); err == nil && !info.IsDir() {
		return nil // this side has it from git
	}
	c.copied = append(c.copied, p)
	return c.copyAll(ctx, p.from, to)
}

// CopyOnDemand copies what was left out of a path in c, and reports whether there was
// any. If the path is a folder and was opened, its contents are needed too.
func (c *Copy) CopyOnDemand(ctx context.Context, path string, opened bool) (copied bool, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	name, ok := Below(c.Root, Resolve(path))
	for _, p := range slices.Clone(c.leftOut) {
		rest, inside := Below(p.name, name)
		whole := opened
		if !inside {
			rest, whole = ".", false // p is an entry in a folder's listing, at most
		}
		if ok && (inside || opened && filepath.Dir(p.name) == name) {
			more, err := c.copyPart(ctx, p, rest, whole)
			copied = copied || more
			if err != nil {
				return copied, err
			}
		}
	}
	return copied, nil
}

// CopyMatching copies all that was left out and that wanted accepts, by its path in c.
func (c *Copy) CopyMatching(ctx context.Context, wanted func(path string) bool) (copied bool, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, p := range slices.Clone(c.leftOut) {
		if wanted(filepath.Join(c.Root, p.name)) {
			more, copyErr := c.copyPart(ctx, p, ".", true)
			copied, err = copied || more, errors.Join(err, copyErr)
		}
	}
	return copied, err
}

// CopyMentioned is CopyMatching for what the message of a failure mentions.
func (c *Copy) CopyMentioned(ctx context.Context, message string) (bool, error) {
	return c.CopyMatching(ctx, func(path string) bool {
		return regexp.MustCompile(`(^|\W)` + regexp.QuoteMeta(filepath.Base(path)) + `(\W|$)`).MatchString(message)
	})
}

// copyPart copies the part of p at rest. Unless it is wanted whole, a folder is left empty.
func (c *Copy) copyPart(ctx context.Context, p ignoredPath, rest string, whole bool) (bool, error) {
	// A link on the way is copied as a link, and its target on a later demand.
	part := p
	info, err := os.Lstat(part.from)
	for step := range strings.SplitSeq(rest, string(filepath.Separator)) {
		if err == nil && info.IsDir() {
			part.name, part.from = filepath.Join(part.name, step), filepath.Join(part.from, step)
			info, err = os.Lstat(part.from)
		}
	}
	if err != nil { // the user lacks it too, but a benchmark may be about to create it
		return makeFolder(filepath.Join(c.Root, filepath.Dir(part.name)))
	}
	if slices.ContainsFunc(c.copied, func(done ignoredPath) bool { return Contains(done.name, part.name) }) {
		return false, nil
	}
	if info.IsDir() && (!whole || Contains(part.from, c.source.Root)) {
		return makeFolder(filepath.Join(c.Root, part.name))
	}
	if part.name == p.name {
		c.leftOut = slices.DeleteFunc(c.leftOut, func(other ignoredPath) bool { return other == p })
	}
	before := len(c.copied)
	err = c.copyIgnored(ctx, part)
	return len(c.copied) > before, err
}

func makeFolder(path string) (made bool, err error) {
	if _, err := os.Lstat(path); err == nil {
		return false, nil
	}
	return true, os.MkdirAll(path, 0o777)
}

// LeftOut names the ignored paths that c lacks, in whole or in part.
func (c *Copy) LeftOut() (names []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, p := range c.leftOut {
		names = append(names, p.String())
	}
	return names
}

// IgnoredPathOf names the ignored path that a path in c belongs to, if any.
func (c *Copy) IgnoredPathOf(path string) (string, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	name, _ := Below(c.Root, Resolve(path))
	for _, p := range c.copied {
		if Contains(p.name, name) {
			return p.String(), true
		}
	}
	return "", false
}

func (p ignoredPath) String() string {
	if info, err := os.Stat(p.from); err == nil && info.IsDir() {
		return filepath.ToSlash(p.name) + "/"
	}
	return filepath.ToSlash(p.name)
}
