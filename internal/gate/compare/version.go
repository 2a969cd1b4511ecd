package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/git"
	"github.com/boardbench/boardbench/internal/gate/tree"
	"github.com/boardbench/boardbench/internal/sys/proc"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// A Version is a copy of a commit or of the working tree, with its environment.
type Version struct {
	*build.Side
	Commit string // a hash, or tree.WorkingTree

	env      []string
	contents tree.Contents
}

// Copy copies commit to the folder numbered slot, which must be unused, prepares it and finds its packages.
// Messages refer to the version by name. If lenient is set, it is not an error for it to lack a package.
func (s *Session) Copy(
	ctx context.Context, commit, name string, slot int, env []string, lenient bool,
) (*Version, error) {
	c, err := s.source.Copy(ctx, commit, slot, env)
	if err != nil {
		return nil, fmt.Errorf("cannot copy %s: %w", name, err)
	}
	v := &Version{Side: &build.Side{Copy: c, Name: name, Tags: s.Tags}, Commit: commit, env: env}
	if err := s.prepare(ctx, v); err != nil {
		return nil, errors.Join(err, v.Remove())
	}
	if v.contents, err = c.Contents(); err != nil {
		return nil, err
	}
	if err := s.findPackages(ctx, v, lenient); err != nil {
		return nil, errors.Join(err, v.Remove())
	}
	return v, nil
}

// prepare runs Options.Prepare in v. The sides take turns, as the command may install a tool outside its copy.
func (s *Session) prepare(ctx context.Context, v *Version) error {
	if s.Prepare == "" {
		return nil
	}
	s.prepareMu.Lock()
	defer s.prepareMu.Unlock()
	s.Report("preparing " + v.Name)
	return v.Prepare(ctx, s.Prepare)
}

// findPackages adds to v.Packages those that match Options.Packages and have benchmarks.
// If lenient is set, it is not an error for v to lack a package.
func (s *Session) findPackages(ctx context.Context, v *Version, lenient bool) error {
	for _, pattern := range s.Packages {
		err := v.Find(ctx, pattern, lenient)
		if errors.Is(err, build.ErrNoModule) {
			return fmt.Errorf("nothing matched: %w%s", err, nestedModulesHint(v))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// compile builds the test binary of each selected package, unless that has been tried before.
// A package that does not build is marked as broken, which is not an error.
func (s *Session) compile(ctx context.Context, versions ...*Version) error {
	var packages []*build.Package
	for _, v := range versions {
		packages = append(packages, v.Packages...)
	}
	packages = seq.Filter(seq.Distinct(packages), func(p *build.Package) bool {
		return s.hasSelectedFuncs(p) && !p.Compiled && p.BuildErr == nil
	})
	// Collect the errors, so that the one returned does not depend on scheduling.
	errs := make([]error, len(packages))
	_ = s.cpus.Each(ctx, len(packages), func(i, _ int) error {
		errs[i] = packages[i].Compile(ctx)
		return nil
	})
	errs = append(errs, context.Cause(ctx))
	return cmp.Or(errs...)
}

// describe returns the name of v in a report.
func (s *Session) describe(ctx context.Context, v *Version) string {
	name := "the working tree"
	if v.Commit != tree.WorkingTree {
		name = git.Abbreviate(v.Commit)
	} else if head, err := s.Repo.Commit(ctx, "HEAD"); err == nil {
		name += " at " + git.Abbreviate(head)
	}
	if len(v.env) > 0 {
		name += " with"
	}
	for _, entry := range v.env {
		if variable, _ := proc.CutVariable(entry); s.Redact && !publicVariable.MatchString(variable) {
			entry = variable + "=…"
		}
		name += " " + entry
	}
	return name
}

// publicVariable matches the settings of Go that cannot hold a secret.
var publicVariable = regexp.MustCompile(
	`^(GO(AMD64|ARM64|DEBUG|EXPERIMENT|FIPS140|GC|MAXPROCS|MEMLIMIT|TOOLCHAIN)|CGO_ENABLED)$`)
