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

	"github.com/boardbench/boardbench/internal/sys/seq"
)

// An ignoredPath is a file or directory that is not in git: either git ignores it,
// or it is the target of a symlink out of the tree. Both sides get the same content.
type ignoredPath struct {
	name         string // relative to the root of a copy
	from         string // the absolute path of the original
	large        bool   // copied only on demand
	isLinkTarget bool
}

type size struct{ bytes, files int64 }

// Ignored paths within these limits are copied at once, and the others when they are needed.
var (
	limitEach  = size{bytes: 32 << 20, files: 2_000}
	limitTotal = size{bytes: 256 << 20, files: 20_000}
)

// Limits states what makes an ignored path large.
const Limits = "over 32 MiB or 2,000 files each, or 256 MiB or 20,000 files in all"

func (n size) fits(limit size) bool { return n.bytes <= limit.bytes && n.files <= limit.files }

// sizeOf measures the tree at root. It stops once the size exceeds limitEach.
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

// buildInput matches the files whose absence would silently change a build.
// They are always copied, whatever their size.
var buildInput = regexp.MustCompile(`^(vendor|go\.(mod|sum|work|work\.sum))$|\.(go|s|S|c|cc|cpp|h|syso|pgo)$`)

// classifyIgnored returns the ignored paths, smallest first, and marks as large
// those that exceed the limits.
func (s *Source) classifyIgnored() (paths []ignoredPath) {
	sizes := map[string]size{}
	for _, name := range s.listing.Ignored {
		p := ignoredPath{name: filepath.FromSlash(name), from: filepath.Join(s.Root, name)}
		paths = append(paths, p)
		sizes[p.name] = s.sizeOf(p.from)
	}
	slices.SortStableFunc(paths, func(a, b ignoredPath) int {
		return cmp.Compare(sizes[a.name].bytes, sizes[b.name].bytes)
	})
	var total size
	for i, p := range paths {
		n := sizes[p.name]
		sum := size{bytes: total.bytes + n.bytes, files: total.files + n.files}
		if n.fits(limitEach) && sum.fits(limitTotal) {
			total = sum
		} else {
			paths[i].large = !buildInput.MatchString(filepath.Base(p.name))
		}
	}
	return paths
}

func (c *Copy) copyOrDefer(ctx context.Context, p ignoredPath) error {
	if p.large {
		c.large = append(c.large, p)
		c.deferred = append(c.deferred, p)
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

// CopyOnDemand copies the deferred files that an access to path in c needs, and
// reports whether there were any. An opened directory needs its contents too.
func (c *Copy) CopyOnDemand(ctx context.Context, path string, opened bool) (copied bool, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	name, ok := Below(c.Root, Resolve(path))
	if !ok {
		return false, nil
	}
	for _, p := range slices.Clone(c.deferred) {
		var copiedPart bool
		if rel, inside := Below(p.name, name); inside {
			copiedPart, err = c.copyPart(ctx, p, rel, opened)
		} else if opened && filepath.Dir(p.name) == name {
			// p only has to appear in the listing of its parent.
			copiedPart, err = c.copyPart(ctx, p, ".", false)
		}
		copied = copied || copiedPart
		if err != nil {
			return copied, err
		}
	}
	return copied, nil
}

// CopyMatching copies each deferred file or directory whose path in c is wanted.
func (c *Copy) CopyMatching(ctx context.Context, wanted func(path string) bool) (copied bool, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, p := range slices.Clone(c.deferred) {
		if wanted(filepath.Join(c.Root, p.name)) {
			copiedPart, copyErr := c.copyPart(ctx, p, ".", true)
			copied = copied || copiedPart
			err = errors.Join(err, copyErr)
		}
	}
	return copied, err
}

// CopyMentioned copies each deferred path whose base name appears in an error message.
func (c *Copy) CopyMentioned(ctx context.Context, message string) (bool, error) {
	return c.CopyMatching(ctx, func(path string) bool {
		return regexp.MustCompile(`(^|\W)` + regexp.QuoteMeta(filepath.Base(path)) + `(\W|$)`).MatchString(message)
	})
}

// copyPart copies the file or directory at rel within p, and reports whether it
// added anything. A directory is created empty unless recursive is set.
func (c *Copy) copyPart(ctx context.Context, p ignoredPath, rel string, recursive bool) (bool, error) {
	// Stop at a symlink along the path. A later access copies its target.
	part := p
	info, err := os.Lstat(part.from)
	for element := range strings.SplitSeq(rel, string(filepath.Separator)) {
		if err != nil || !info.IsDir() {
			break
		}
		part.name = filepath.Join(part.name, element)
		part.from = filepath.Join(part.from, element)
		info, err = os.Lstat(part.from)
	}
	if err != nil {
		// The user's tree lacks it too, but a benchmark may be about to create it.
		return ensureDir(filepath.Join(c.Root, filepath.Dir(part.name)))
	}
	if slices.ContainsFunc(c.copied, func(done ignoredPath) bool { return Contains(done.name, part.name) }) {
		return false, nil
	}
	if info.IsDir() && (!recursive || Contains(part.from, c.source.Root)) {
		return ensureDir(filepath.Join(c.Root, part.name))
	}
	if part.name == p.name {
		c.deferred = slices.DeleteFunc(c.deferred, func(other ignoredPath) bool { return other == p })
	}
	before := len(c.copied)
	err = c.copyIgnored(ctx, part)
	return len(c.copied) > before, err
}

func ensureDir(path string) (created bool, err error) {
	if _, err := os.Lstat(path); err == nil {
		return false, nil
	}
	return true, os.MkdirAll(path, 0o777)
}

// Deferred returns the large ignored paths that have not been fully copied to c.
func (c *Copy) Deferred() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return seq.Map(c.deferred, ignoredPath.String)
}

// IgnoredPathOf returns the copied ignored path that contains a path in c, if any.
func (c *Copy) IgnoredPathOf(path string) (string, bool) {
	p, ok := c.copiedPathOf(path)
	return p.String(), ok
}

func (c *Copy) copiedPathOf(path string) (ignoredPath, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	name, _ := Below(c.Root, Resolve(path))
	return seq.Find(c.copied, func(p ignoredPath) bool { return Contains(p.name, name) })
}

func (p ignoredPath) String() string {
	if info, err := os.Stat(p.from); err == nil && info.IsDir() {
		return filepath.ToSlash(p.name) + "/"
	}
	return filepath.ToSlash(p.name)
}
