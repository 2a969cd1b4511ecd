package tree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/boardbench/boardbench/internal/sys/proc"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// A scratch is the temporary directories of one Source.
type scratch struct {
	copies  proc.Scratch
	private proc.Scratch // for the copies' auxiliary files; it must allow programs to run
	temp    proc.Scratch // for the benchmarks' TMPDIR
	goTemp  proc.Scratch // for their GOTMPDIR; the same as temp unless the user has set one
	created []proc.Scratch
}

// create makes the directories for the tree at root. The caller must Close s, even after an error.
func (s *scratch) create(ctx context.Context, root string) error {
	here := proc.ExecEnv{Dir: ".", Env: os.Environ()}.With("GOTOOLCHAIN=local")
	setting, err := proc.Output(here.Command(ctx, "go", "env", "GOTMPDIR"))
	if err != nil {
		return err
	}
	goTemp := strings.TrimSpace(setting)
	usual := cmp.Or(goTemp, os.TempDir())
	if s.private, err = s.track(proc.NewStableScratch(usual, root+" private")); err != nil {
		return err
	}
	for _, parent := range parentsForCopies(root, usual) {
		if s.copies, err = s.track(proc.NewStableScratch(parent, root)); err == nil {
			break
		}
	}
	if err != nil {
		return err
	}
	s.temp, err = s.track(proc.NewShortScratch(os.TempDir()))
	s.goTemp = s.temp
	if err == nil && goTemp != "" {
		s.goTemp, err = s.track(proc.NewShortScratch(goTemp))
	}
	return err
}

// track passes on the results of creating a directory, and records it for Close.
func (s *scratch) track(dir proc.Scratch, err error) (proc.Scratch, error) {
	if err == nil {
		s.created = append(s.created, dir)
	}
	return dir, err
}

// Close removes every copy and temporary file.
func (s *scratch) Close() error { return errors.Join(seq.Map(s.created, proc.Scratch.Remove)...) }

func (s *scratch) dirs() []string {
	return seq.Map(s.created, func(dir proc.Scratch) string { return dir.Path() })
}

func (s *scratch) contains(path string) bool {
	return slices.ContainsFunc(s.dirs(), func(dir string) bool { return Contains(dir, path) })
}

// TempDirs returns TMPDIR and GOTMPDIR for runs of c on one CPU. Each copy and
// CPU has its own, so that concurrent runs do not see each other's files.
func (c *Copy) TempDirs(cpu int) []string {
	name := c.tempPrefix() + strconv.FormatInt(int64(cpu), 36)
	return []string{c.source.temp.Path(name), c.source.goTemp.Path(name)}
}

// MaxCopies is how many copies a Source can have at once.
const MaxCopies = 36

// tempPrefix is c's slot as a single digit, which keeps temporary paths short.
func (c *Copy) tempPrefix() string { return strconv.FormatInt(int64(c.slot), MaxCopies) }

// MakeTempDirs creates TempDirs, and returns the variables that name them.
func (c *Copy) MakeTempDirs(cpu int) (env []string, err error) {
	dirs := c.TempDirs(cpu)
	if err := errors.Join(os.MkdirAll(dirs[0], 0o777), os.MkdirAll(dirs[1], 0o777)); err != nil {
		return nil, fmt.Errorf("cannot make a temporary folder: %w", err)
	}
	return append(proc.TempEnv(dirs[0]), "GOTMPDIR="+dirs[1]), nil
}

func (c *Copy) removeTemporary() (err error) {
	for _, parent := range []proc.Scratch{c.source.temp, c.source.goTemp} {
		entries, readErr := os.ReadDir(parent.Path())
		err = errors.Join(err, readErr)
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), c.tempPrefix()) {
				err = errors.Join(err, proc.RemoveAll(parent.Path(entry.Name())))
			}
		}
	}
	return err
}
