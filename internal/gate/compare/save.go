package compare

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/verdict"
	"github.com/boardbench/boardbench/internal/sys/atomicfile"
)

// save writes both sides' samples to dir as benchmark files, and sets the command that shows them.
func (m Measured) save(dir string, withSuffix bool) error {
	first := slices.IndexFunc(m.Rows, func(r verdict.Row) bool { return r.Samples != nil })
	if first < 0 {
		return nil
	}
	var files []atomicfile.File
	for s, name := range []string{"old.txt", "new.txt"} {
		// As configuration, what differs between the sides would keep benchstat from comparing them.
		header := fmt.Sprintf("# commit: %s\n# go: %s\n%s", []string{m.Old, m.New}[s], m.Plans[first].Sides[s].Package.Toolchain.Version, benchfile.FormatUnits(m.Units))
		var results []*benchfmt.Result
		for i, row := range m.Rows {
			if row.Samples != nil {
				results = append(results, resultsOf(m.Plans[i], [][][]verdict.Sample{row.Samples.Old, row.Samples.New}[s], withSuffix)...)
			}
		}
		files = append(files, atomicfile.File{Path: filepath.Join(dir, name), Data: append([]byte(header), benchfile.Format(results)...)})
	}
	if err := atomicfile.WriteAll(files...); err != nil {
		return err
	}
	m.Benchstat = verdict.BenchstatCommand(files[side.Old].Path, files[side.New].Path)
	return nil
}

func resultsOf(r plan.Row, blocks [][]verdict.Sample, withSuffix bool) (results []*benchfmt.Result) {
	config := append([]benchfmt.Config{benchfile.Setting("pkg", r.Package)}, benchfile.CollectorSettings()...)
	settings := r.Sides[side.New].Settings
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		if settings[key] == r.Sides[side.Old].Settings[key] {
			config = append(config, benchfile.Setting(key, settings[key]))
		}
	}
	name := r.Name
	if withSuffix {
		name += r.Sides[side.New].Suffix
	}
	for _, s := range slices.Concat(blocks...) {
		result := &benchfmt.Result{Config: config, Name: benchfmt.Name(name), Iters: r.Method.N}
		for _, unit := range slices.Concat([]string{"ns/op"}, slices.Sorted(maps.Keys(s.Custom)), []string{"B/op", "allocs/op"}) {
			if value, ok := s.Get(unit); ok {
				result.Values = append(result.Values, benchfmt.Value{Value: value, Unit: unit})
			}
		}
		results = append(results, result)
	}
	return results
}
