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

// A loan is a file or folder that git does not have: an ignored one, or the
// target of a link out of the tree. Every side gets a copy of the same one.
type loan struct {
	name   string // from the root of a copy
	from   string
	large  bool
	linked bool
}

type weight struct{ bytes, files int64 }

// Loans within these limits are copied at once, and the others when they are needed.
var (
	oneLoan  = weight{32 << 20, 2_000}
	allLoans = weight{256 << 20, 20_000}
)

// Limits states what makes a loan large.
const Limits = "over 32 MiB or 2,000 files each, or 256 MiB or 20,000 files in all"

func (w weight) fits(limit weight) bool { return w.bytes <= limit.bytes && w.files <= limit.files }

// weigh stops counting past oneLoan.
func (s *Source) weigh(root string) (w weight) {
	_ = s.walk(root, func(_ string, entry fs.DirEntry) error {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			w.bytes += info.Size()
		}
		if w.files++; !w.fits(oneLoan) {
			return fs.SkipAll
		}
		return nil
	})
	return w
}

// compiled matches what the go command would do without, and say nothing.
var compiled = lazy.Regexp(`^(vendor|go\.(mod|sum|work|work\.sum))$|\.(go|s|S|c|cc|cpp|h|syso|pgo)$`)

func (s *Source) weighIgnored() (loans []loan) {
	weights := map[string]weight{}
	for _, name := range s.listing.Ignored {
		l := loan{name: filepath.FromSlash(name), from: filepath.Join(s.Root, name)}
		loans, weights[l.name] = append(loans, l), s.weigh(l.from)
	}
	slices.SortStableFunc(loans, func(a, b loan) int { return cmp.Compare(weights[a.name].bytes, weights[b.name].bytes) })
	var total weight
	for i, l := range loans {
		w := weights[l.name]
		sum := weight{total.bytes + w.bytes, total.files + w.files}
		if w.fits(oneLoan) && sum.fits(allLoans) {
			total = sum
		} else {
			loans[i].large = !compiled().MatchString(filepath.Base(l.name))
		}
	}
	return loans
}

func (c *Copy) offer(ctx context.Context, l loan) error {
	if l.large {
		c.large, c.leftOut = append(c.large, l), append(c.leftOut, l)
		return nil
	}
	return c.lend(ctx, l)
}

func (c *Copy) lend(ctx context.Context, l loan) error {
	to := filepath.Join(c.Root, l.name)
	if info, err := os.Lstat(to); err == nil && !info.IsDir() {
		return nil // this side has it from git
	}
	c.lent = append(c.lent, l)
	return c.copyAll(ctx, l.from, to)
}

// Need copies what was left out of a path in c, and reports whether there was
// any. If the path is a folder and was opened, its contents are needed too.
func (c *Copy) Need(ctx context.Context, path string, opened bool) (brought bool, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	name, ok := Below(c.Root, Resolve(path))
	for _, l := range slices.Clone(c.leftOut) {
		rest, inside := Below(l.name, name)
		whole := opened
		if !inside {
			rest, whole = ".", false // the loan is an entry in a folder's listing, at most
		}
		if ok && (inside || opened && filepath.Dir(l.name) == name) {
			more, err := c.bring(ctx, l, rest, whole)
			if brought = brought || more; err != nil {
				return brought, err
			}
		}
	}
	return brought, nil
}

// NeedNamed copies all that was left out and that wanted accepts, by its path in c.
func (c *Copy) NeedNamed(ctx context.Context, wanted func(path string) bool) (brought bool, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, l := range slices.Clone(c.leftOut) {
		if wanted(filepath.Join(c.Root, l.name)) {
			more, bringErr := c.bring(ctx, l, ".", true)
			brought, err = brought || more, errors.Join(err, bringErr)
		}
	}
	return brought, err
}

// NeedMentioned is NeedNamed for what the message of a failure mentions.
func (c *Copy) NeedMentioned(ctx context.Context, message string) (bool, error) {
	return c.NeedNamed(ctx, func(path string) bool {
		return regexp.MustCompile(`(^|\W)` + regexp.QuoteMeta(filepath.Base(path)) + `(\W|$)`).MatchString(message)
	})
}

// bring copies the part of l at rest. Unless it is wanted whole, a folder comes empty.
func (c *Copy) bring(ctx context.Context, l loan, rest string, whole bool) (bool, error) {
	// A link on the way comes as a link, which a later need then follows.
	part := loan{name: l.name, from: l.from, linked: l.linked}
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
	if slices.ContainsFunc(c.lent, func(done loan) bool { _, ok := Below(done.name, part.name); return ok }) {
		return false, nil
	}
	if _, holdsTree := Below(part.from, c.source.Root); info.IsDir() && (!whole || holdsTree) {
		return makeFolder(filepath.Join(c.Root, part.name))
	}
	if part.name == l.name {
		c.leftOut = slices.DeleteFunc(c.leftOut, func(other loan) bool { return other == l })
	}
	before := len(c.lent)
	err = c.lend(ctx, part)
	return len(c.lent) > before, err
}

func makeFolder(path string) (made bool, err error) {
	if _, err := os.Lstat(path); err == nil {
		return false, nil
	}
	return true, os.MkdirAll(path, 0o777)
}

// LeftOut names the loans that c lacks, in whole or in part.
func (c *Copy) LeftOut() (names []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, l := range c.leftOut {
		names = append(names, l.String())
	}
	return names
}

// LentAs names the loan that a path in c belongs to, if any.
func (c *Copy) LentAs(path string) (string, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	name, _ := Below(c.Root, Resolve(path))
	for _, l := range c.lent {
		if _, ok := Below(l.name, name); ok {
			return l.String(), true
		}
	}
	return "", false
}

func (l loan) String() string {
	if info, err := os.Stat(l.from); err == nil && info.IsDir() {
		return filepath.ToSlash(l.name) + "/"
	}
	return filepath.ToSlash(l.name)
}
