package compare

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/sys/atomicfile"
)

// save writes both sides' samples. They share one configuration, because
// benchstat would not compare across a key that differs.
func (s *session) save(rows []*row) error {
	if len(rows) == 0 {
		return nil
	}
	var sides [2][]*benchfmt.Result
	for _, r := range rows {
		shared := slices.DeleteFunc(slices.Clone(r.New[0].Config), func(c benchfmt.Config) bool {
			return r.Old[0].GetConfig(c.Key) != string(c.Value)
		})
		name := r.Row.Name
		if threads := runtime.GOMAXPROCS(0); threads != 1 {
			name = fmt.Sprintf("%s-%d", name, threads)
		}
		for which, results := range r.raw {
			for _, raw := range results {
				sides[which] = append(sides[which], &benchfmt.Result{Config: shared, Name: benchfmt.Name(name), Iters: raw.Iters, Values: raw.Values})
			}
		}
	}
	oldPath, newPath := filepath.Join(s.Out, "old.txt"), filepath.Join(s.Out, "new.txt")
	s.result.Benchstat = verdict.BenchstatCommand(oldPath, newPath)
	return atomicfile.WriteAll(
		atomicfile.File{Path: oldPath, Data: benchfile.Format(sides[0])},
		atomicfile.File{Path: newPath, Data: benchfile.Format(sides[1])})
}
