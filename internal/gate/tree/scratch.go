package tree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/boardbench/boardbench/internal/sys/proc"
)

// A scratch is the temporary directories of one Source.
type scratch struct {
	copies proc.StableScratch
	temp   proc.Scratch // for the benchmarks' TMPDIR
	goTemp proc.Scratch // for their GOTMPDIR; the same as temp unless the user has set one
}

func newScratch(ctx context.Context, root string) (s scratch, err error) {
	here := proc.ExecEnv{Dir: ".", Env: os.Environ()}.With("GOTOOLCHAIN=local")
	setting, err := proc.Output(here.Command(ctx, "go", "env", "GOTMPDIR"))
	if err != nil {
		return s, err
	}
	goTemp := strings.TrimSpace(setting)
	s.copies, err = proc.NewStableScratch(cmp.Or(goTemp, os.TempDir()), root)
	if err != nil {
		return s, err
	}
	s.temp, err = proc.NewShortScratch(os.TempDir())
	if err != nil {
		return s, errors.Join(err, s.copies.Remove())
	}
	if goTemp == "" {
		s.goTemp = s.temp
		return s, nil
	}
	s.goTemp, err = proc.NewShortScratch(goTemp)
	if err != nil {
		return s, errors.Join(err, s.temp.Remove(), s.copies.Remove())
	}
	return s, nil
}

// Close removes every copy and temporary file.
func (s scratch) Close() error {
	return errors.Join(s.temp.Remove(), s.goTemp.Remove(), s.copies.Remove())
}

func (s scratch) dirs() []string {
	return []string{s.copies.Path(), s.temp.Path(), s.goTemp.Path()}
}

func (s scratch) contains(path string) bool {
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
				err = errors.Join(err, proc.Scratch(filepath.Join(parent.Path(), entry.Name())).Remove())
			}
		}
	}
	return err
}
