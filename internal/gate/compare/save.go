package compare

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/gate/roster"
	"github.com/boardbench/boardbench/internal/gate/sample"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/sys/atomicfile"
)

// save writes both sides' samples as benchmark files.
func (m *Match) save() error {
	rows := slices.DeleteFunc(slices.Clone(m.sampled), func(r *sample.Row) bool { return r.Result.Samples == nil })
	if len(rows) == 0 {
		return nil
	}
	var files []atomicfile.File
	for side, name := range []string{"old.txt", "new.txt"} {
		// As configuration, what differs between the sides would keep benchstat from comparing them.
		header := fmt.Sprintf("# commit: %s\n# go: %s\n%s", []string{m.Old, m.New}[side], rows[0].Sides[side].Package.Toolchain.Version, benchfile.FormatUnits(m.Units))
		var results []*benchfmt.Result
		for _, r := range rows {
			results = append(results, m.resultsOf(r, side)...)
		}
		files = append(files, atomicfile.File{Path: filepath.Join(m.session.Out, name), Data: append([]byte(header), benchfile.Format(results)...)})
	}
	m.Benchstat = verdict.BenchstatCommand(files[roster.Old].Path, files[roster.New].Path)
	return atomicfile.WriteAll(files...)
}

func (m *Match) resultsOf(r *sample.Row, side int) (results []*benchfmt.Result) {
	config := append([]benchfmt.Config{benchfile.Setting("pkg", r.Result.Package)}, benchfile.CollectorSettings()...)
	settings := r.Sides[roster.New].Settings
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		if settings[key] == r.Sides[roster.Old].Settings[key] {
			config = append(config, benchfile.Setting(key, settings[key]))
		}
	}
	name := r.Result.Name
	if len(m.session.Procs) <= 1 {
		name += r.Sides[roster.New].Suffix
	}
	for _, s := range slices.Concat([][][]verdict.Sample{r.Result.Samples.Old, r.Result.Samples.New}[side]...) {
		result := &benchfmt.Result{Config: config, Name: benchfmt.Name(name), Iters: r.N}
		for _, unit := range slices.Concat([]string{"ns/op"}, slices.Sorted(maps.Keys(s.Custom)), []string{"B/op", "allocs/op"}) {
			if value, ok := s.Get(unit); ok {
				result.Values = append(result.Values, benchfmt.Value{Value: value, Unit: unit})
			}
		}
		results = append(results, result)
	}
	return results
}
