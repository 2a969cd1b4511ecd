package tree

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/sys/proc"
)

var (
	// sharedVariable matches the variables that name Go's installation, its settings and caches. CI often
	// keeps those inside the tree, but they are meant to be shared and are not redirected.
	sharedVariable = regexp.MustCompile(
		`^(HOME|USERPROFILE|XDG_\w+_HOME|XDG_RUNTIME_DIR|GO(PATH|ROOT|ENV|CACHE|MODCACHE|CACHEPROG|PROXY|WORK))$`)

	// These match what may stand next to a path within a longer text.
	beforePath = regexp.MustCompile(`(^|[=:;, '"]|-[IL]|file://)$`)
	afterPath  = regexp.MustCompile(`^([/\\:;,? '"]|$)`)
)

// redirectVariable returns an entry of the environment with its paths redirected.
// Any variable may be a list of paths, so each element is redirected by itself.
func (c *Copy) redirectVariable(entry string) string {
	const separator = string(filepath.ListSeparator)
	name, value := proc.CutVariable(entry)
	if sharedVariable.MatchString(name) {
		return entry
	}
	if strings.Contains(c.source.Root, separator) { // no list can hold such a path
		return c.Redirect(entry)
	}
	var elements []string
	for original := range strings.SplitSeq(value, separator) {
		redirected := c.redirectElement(original)
		// A large ignored directory of tools, such as node_modules, is not in the copy when a shell looks for one.
		switch isInstalled := c.isInLargePath(redirected); {
		case isInstalled && name == "PATH":
			elements = append(elements, redirected, original)
		case isInstalled && (name == "CC" || name == "CXX"):
			elements = append(elements, original)
		default:
			elements = append(elements, redirected)
		}
	}
	return strings.TrimSuffix(entry, value) + strings.Join(elements, separator)
}

// redirectElement is like Redirect, but also recognises a path that enters the tree through a symlink.
func (c *Copy) redirectElement(text string) string {
	if rest, isURL := strings.CutPrefix(text, "//"); isURL { // what follows "file:"
		return "//" + c.Redirect(rest)
	}
	redirected := c.Redirect(text)
	if redirected == text && filepath.IsAbs(text) {
		redirected, _ = c.Counterpart(text)
	}
	return redirected
}

func (c *Copy) isInLargePath(path string) bool {
	return slices.ContainsFunc(c.large, func(p ignoredPath) bool {
		return Contains(filepath.Join(c.Root, p.name), path)
	})
}

// Redirect replaces each path into the user's tree in text with its counterpart in c.
func (c *Copy) Redirect(text string) string {
	var out strings.Builder
	done := 0
	for _, match := range c.source.rootPattern.FindAllStringIndex(text, -1) {
		start, end := match[0], match[1]
		if beforePath.MatchString(text[:start]) && afterPath.MatchString(text[end:]) {
			out.WriteString(text[done:start] + c.Root)
			done = end
		}
	}
	return out.String() + text[done:]
}

// compileRootPattern matches the tree's root, also as the working directory spells it, which may involve symlinks.
func (s *Source) compileRootPattern() *regexp.Regexp {
	names := []string{regexp.QuoteMeta(s.Root)}
	if here, err := os.Getwd(); err == nil {
		for dir := here; filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
			if Resolve(dir) == s.Root {
				names = append(names, regexp.QuoteMeta(dir))
			}
		}
	}
	pattern := regexp.MustCompile(strings.Join(names, "|"))
	pattern.Longest() // one spelling may begin with another
	return pattern
}
