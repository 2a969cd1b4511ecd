package verdict

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/sys/text"
)

// load reads the JSON of a comparison that any release wrote. One that is not a shard becomes shard 1 of 1.
func load(path string) (*Comparison, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	saved, err := text.ReadAll(f, path, benchfile.MaxMiB)
	if err != nil {
		return nil, err
	}
	c := &Comparison{}
	if err := json.Unmarshal(saved, c); err != nil {
		var offset int64
		if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
			offset = bad.Offset
		} else if bad, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			offset = bad.Offset
		}
		line := 1 + bytes.Count(saved[:offset], []byte("\n"))
		return nil, fmt.Errorf("%s:%d: not the output of compare --format json: %w", path, line, err)
	}
	if c.Shard == nil {
		c.Shard = &Shard{Index: 1, Count: 1}
	}
	c.upgrade()
	if err := c.validate(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

func (c *Comparison) validate() error {
	switch {
	case c.Version > Version:
		return fmt.Errorf("its format is version %d, and this boardbench knows only up to %d", c.Version, Version)
	case c.Version < 1 || (c.Method != Paired && c.Method != Files):
		return errors.New("not the output of compare --format json")
	case c.Shard.Index < 1 || c.Shard.Index > c.Shard.Count:
		return fmt.Errorf("there is no shard %d/%d", c.Shard.Index, c.Shard.Count)
	}
	for _, o := range c.Overrides {
		if _, err := o.Matcher(); err != nil {
			return fmt.Errorf("its threshold_for is damaged: %w", err)
		}
	}
	for _, row := range slices.Concat(c.Rows, c.Backups) {
		if !row.isValid(c.Method) {
			return fmt.Errorf("the row %s is damaged", row.Name)
		}
	}
	return nil
}

// isValid reports whether a row that was read from a file is safe to judge and render.
func (r Row) isValid(method Method) bool {
	s := r.Samples
	if s == nil {
		needsNoSamples := slices.Contains([]Verdict{Added, Removed, NotCompared}, r.Verdict)
		untouched := r.Verdict == Same && r.Untouched
		return (needsNoSamples || untouched) && !r.Worsened()
	}
	unusable := func(block []Sample) bool {
		return len(block) == 0 || slices.ContainsFunc(block, func(s Sample) bool { return s.Ns <= 0 })
	}
	long := s.Longest()
	if len(long.Old) == 0 || len(long.New) == 0 {
		return false
	}
	sameLength := func(a, b []Sample) bool { return len(a) == len(b) }
	paired := func(s Samples) bool { return len(s.Old) <= MaxOrders && slices.EqualFunc(s.Old, s.New, sameLength) }
	usable := !slices.ContainsFunc(slices.Concat(s.Old, s.New, long.Old, long.New), unusable)
	return usable && (paired(*s) && paired(long) || method == Files && s.Full == nil)
}
