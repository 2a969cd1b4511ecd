package compare

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/tree"
)

// selected returns the functions of p, which may be nil, that the flags select some of.
func (s *Session) selected(p *build.Package) []build.Func {
	if p == nil || slices.ContainsFunc(s.Exclude, func(pattern string) bool { return excludes(pattern, p) }) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.Funcs), func(f build.Func) bool { return s.bench.Within(f.Name, f.Name) == "" || s.skip.Matches(f.Name) })
}

func (s *Session) selects(p *build.Package) bool { return len(s.selected(p)) > 0 }

// excludes reports whether a pattern names p, by its import path or by its folder.
func excludes(pattern string, p *build.Package) bool {
	folder := tree.Abs(p.Side.Place.Dir, pattern)
	if filepath.IsAbs(pattern) {
		folder, _ = p.Side.Counterpart(pattern)
	}
	return matchesPattern(pattern, p.ImportPath) || matchesPattern(filepath.ToSlash(folder), filepath.ToSlash(p.Dir))
}

// matchesPattern matches as the go command does: "..." is any text, and "net/..." is net too.
func matchesPattern(pattern, name string) bool {
	start, recursive := strings.CutSuffix(path.Clean(pattern), "/...")
	expression := strings.ReplaceAll(regexp.QuoteMeta(start), `\.\.\.`, ".*")
	if recursive {
		expression += "(/.*)?"
	}
	return regexp.MustCompile("^" + expression + "$").MatchString(name)
}
