package tree

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/git"
	"github.com/boardbench/boardbench/internal/sys/lazy"
	"github.com/boardbench/boardbench/internal/sys/proc"
)

// machineWide matches the variables that name tools and caches. CI often keeps
// those in the tree, and they are meant to be shared.
var machineWide = lazy.Regexp(`^(PATH|HOME|USERPROFILE|XDG_\w+|GO(PATH|ROOT|BIN|ENV|CACHE|MODCACHE|CACHEPROG|PROXY|WORK)|CC|CXX)=`)

func (c *Copy) setEnvironment(ctx context.Context, extra []string) error {
	users := proc.Place{Dir: filepath.Join(c.source.Root, c.source.Prefix), Env: slices.Concat(git.Environ(), extra)}
	// These two may come from go env -w, and the workspace from a folder above the tree.
	settings, err := proc.Output(users.With("GOTOOLCHAIN=local").Command(ctx, "go", "env", "GOWORK", "GOFLAGS"))
	if err != nil {
		return err
	}
	workspace, flags, _ := strings.Cut(strings.TrimSuffix(strings.ReplaceAll(settings, "\r", ""), "\n"), "\n")

	c.Place = proc.Place{Dir: filepath.Join(c.Root, c.source.Prefix)}
	for _, entry := range users.With("GOFLAGS=" + flags).Env {
		if !machineWide().MatchString(entry) {
			entry = c.Redirect(entry)
		}
		c.Place.Env = append(c.Place.Env, entry)
	}
	c.Place = c.Place.With(proc.TempIn(c.Private("tmp"))...)
	// From a temporary folder, git must not find the user's repository above it.
	c.Place = c.Place.With("GIT_CEILING_DIRECTORIES=" + strings.Join(c.source.folders(), string(filepath.ListSeparator)))

	switch counterpart, ok := c.Counterpart(workspace); {
	case workspace == "" || workspace == "off":
	case ok && users.Getenv("GOWORK") == "": // the side finds its own
	case ok && Exists(counterpart):
		c.Place = c.Place.With("GOWORK=" + counterpart)
		return c.redirect(counterpart, filepath.Dir(workspace), counterpart)
	case ok:
		c.Place = c.Place.With("GOWORK=off")
	default:
		c.Workspace, c.Place = workspace, c.Place.With("GOWORK="+c.Private("go.work"))
		if sums, err := os.ReadFile(workspace + ".sum"); err == nil {
			if err := ReplaceFile(c.Private("go.work.sum"), sums); err != nil {
				return err
			}
		}
		return c.redirect(workspace, filepath.Dir(workspace), c.Private("go.work"))
	}
	return nil
}

// Redirect replaces each path in text that leads into the user's tree with its counterpart.
func (c *Copy) Redirect(text string) string {
	return c.source.inTree.ReplaceAllString(text, "${1}"+strings.ReplaceAll(c.Root, "$", "$$")+"${2}")
}

// rootPattern matches the tree's root in a value, under the name that the shell knows it by too.
func (s *Source) rootPattern() *regexp.Regexp {
	names := []string{regexp.QuoteMeta(s.Root)}
	if here, err := os.Getwd(); err == nil {
		for dir := here; filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
			if Resolve(dir) == s.Root {
				names = append(names, regexp.QuoteMeta(dir))
			}
		}
	}
	return regexp.MustCompile(`(^|[=:;, '"]|-[IL]|file://)(?:` + strings.Join(names, "|") + `)([/\\:;,? '"]|$)`)
}
