package compare

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/tree"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// selectedFuncs returns the benchmark functions of p that the options select, wholly or in part. p may be nil.
func (s *Session) selectedFuncs(p *build.Package) []build.Func {
	if p == nil || s.isExcluded(p) {
		return nil
	}
	return seq.Filter(p.Funcs, func(f build.Func) bool {
		return s.bench.Within(f.Name, f.Name) != "" && !s.skip.Matches(f.Name)
	})
}

func (s *Session) hasSelectedFuncs(p *build.Package) bool { return len(s.selectedFuncs(p)) > 0 }

func (s *Session) isExcluded(p *build.Package) bool {
	return slices.ContainsFunc(s.Exclude, func(pattern string) bool { return matchesPackage(pattern, p) })
}

// matchesPackage reports whether pattern matches the import path or the folder of p.
func matchesPackage(pattern string, p *build.Package) bool {
	folderPattern := tree.Abs(p.Side.ExecEnv.Dir, pattern)
	if filepath.IsAbs(pattern) {
		folderPattern, _ = p.Side.Counterpart(pattern)
	}
	return matchesPattern(pattern, p.ImportPath) ||
		matchesPattern(filepath.ToSlash(folderPattern), filepath.ToSlash(p.Dir))
}

// matchesPattern matches as the go command does: "..." matches any text, and "net/..." also matches "net".
func matchesPattern(pattern, name string) bool {
	prefix, recursive := strings.CutSuffix(path.Clean(pattern), "/...")
	expression := strings.ReplaceAll(regexp.QuoteMeta(prefix), `\.\.\.`, ".*")
	if recursive {
		expression += "(/.*)?"
	}
	return regexp.MustCompile("^" + expression + "$").MatchString(name)
}

// ErrNothingMatched means that the new side has none of the requested benchmarks.
var ErrNothingMatched = errors.New("nothing matched")

func (s *Session) nothingMatchedError(v *Version) error {
	where := strings.Join(s.Packages, " ")
	if s.Skip != "" || len(s.Exclude) > 0 {
		where += " that --skip and --exclude leave"
	}
	return fmt.Errorf("%w: %s has no benchmark for --bench %q in %s%s",
		ErrNothingMatched, v.Name, s.Bench, where, nestedModulesHint(v))
}

// nestedModulesHint returns a line to append to an error, or "" if no nested module of v has benchmarks.
func nestedModulesHint(v *Version) string {
	if patterns := v.OtherModules(); len(patterns) > 0 {
		return "\nNested modules have benchmarks, and need to be named: --pkg " + strings.Join(patterns, ",")
	}
	return ""
}
