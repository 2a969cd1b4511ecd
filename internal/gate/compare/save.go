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
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// save writes each side's samples to a benchmark file in dir, and sets the benchstat command that compares them.
func (m Measured) save(dir string, addProcsSuffix bool) error {
	firstSampled := slices.IndexFunc(m.Rows, verdict.Row.Sampled)
	if firstSampled < 0 {
		return nil
	}
	commits := [2]string{m.Old, m.New}
	var files []atomicfile.File
	for s, name := range [2]string{"old.txt", "new.txt"} {
		// These are comments because benchstat does not compare results whose configuration lines differ.
		goVersion := m.Plans[firstSampled].Sides[s].Package.Toolchain.Version
		data := fmt.Appendf(nil, "# commit: %s\n# go: %s\n", commits[s], goVersion)
		data = append(data, benchfile.FormatUnits(m.Units)...)
		data = append(data, benchfile.Format(m.sideResults(s, addProcsSuffix))...)
		files = append(files, atomicfile.File{Path: filepath.Join(dir, name), Data: data})
	}
	if err := atomicfile.WriteAll(files...); err != nil {
		return err
	}
	m.Benchstat = verdict.BenchstatCommand(files[side.Old].Path, files[side.New].Path)
	return nil
}

// sideResults returns a result for each sample of side s by which a row's time is judged.
func (m Measured) sideResults(s int, addProcsSuffix bool) []*benchfmt.Result {
	var results []*benchfmt.Result
	for i, row := range m.Rows {
		if row.Samples == nil {
			continue
		}
		samples := row.TimeSamples()
		blocks := [2][][]verdict.Sample{samples.Old, samples.New}[s]
		results = append(results, rowResults(m.Plans[i], slices.Concat(blocks...), addProcsSuffix)...)
	}
	return results
}

func rowResults(r plan.Row, samples []verdict.Sample, addProcsSuffix bool) []*benchfmt.Result {
	config := sharedConfig(r)
	name := r.Name
	if addProcsSuffix {
		name += r.Sides[side.New].Suffix
	}
	return seq.Map(samples, func(sample verdict.Sample) *benchfmt.Result {
		result := &benchfmt.Result{Config: config, Name: benchfmt.Name(name), Iters: sample.N}
		customUnits := slices.Sorted(maps.Keys(sample.Custom))
		for _, unit := range slices.Concat([]string{"ns/op"}, customUnits, []string{"B/op", "allocs/op"}) {
			if value, ok := sample.Get(unit); ok {
				result.Values = append(result.Values, benchfmt.Value{Value: value, Unit: unit})
			}
		}
		return result
	})
}

// sharedConfig returns the configuration lines that are equal on both sides of r.
func sharedConfig(r plan.Row) []benchfmt.Config {
	config := []benchfmt.Config{benchfile.Setting("pkg", r.Package)}
	config = append(config, benchfile.CollectorSettings()...)
	old, current := r.Sides[side.Old].Settings, r.Sides[side.New].Settings
	for _, key := range slices.Sorted(maps.Keys(current)) {
		if current[key] == old[key] {
			config = append(config, benchfile.Setting(key, current[key]))
		}
	}
	return config
}
