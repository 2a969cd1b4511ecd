package compare

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/gate/plan"
	"github.com/boardbench/boardbench/internal/gate/reach"
	"github.com/boardbench/boardbench/internal/gate/side"
	"github.com/boardbench/boardbench/internal/gate/source"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// markUnprepared sets Unprepared on the rows that use ignored files which may be generated from
// a changed file. Without Options.Prepare both sides have the user's, and that would hide the change.
//
// Any file but a document may feed code or a program. Ignored data is more often downloaded
// than generated, so it counts only if something other than a library's Go code has changed.
func (e *Experiment) markUnprepared(ctx context.Context, rows []plan.Row) error {
	inputs := seq.Filter(e.changedFiles, func(name string) bool {
		return !reach.IsDocument(name) && (e.old.contents.HasFile(name) || e.current.contents.HasFile(name))
	})
	if e.session.Prepare != "" || len(inputs) == 0 {
		return nil
	}
	withData := slices.ContainsFunc(inputs, e.mayFeedData)
	byPackage := map[*build.Package][]string{}
	for i, r := range rows {
		b := r.Sides[side.New]
		if b.Package == nil || r.Sides[side.Old].Package == nil {
			continue
		}
		names, known := byPackage[b.Package]
		if !known {
			var err error
			if names, err = generatedInputs(ctx, b, withData); err != nil {
				return err
			}
			byPackage[b.Package] = names
		}
		rows[i].Unprepared = names
	}
	return nil
}

// generatedInputs returns the sorted ignored paths that b's package is built
// from or runs as programs and, if withData is set, those that it reads.
func generatedInputs(ctx context.Context, b plan.Benchmark, withData bool) (names []string, err error) {
	paths, err := b.Package.GeneratableInputs(ctx)
	for _, access := range b.Accessed {
		if access.Opened && (withData || isProgram(access.Path)) {
			paths = append(paths, access.Path)
		}
	}
	for _, path := range paths {
		if name, ok := b.Package.Side.MayBeGenerated(path); ok {
			names = append(names, name)
		}
	}
	return seq.Union(names), err
}

func isProgram(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&0o100 != 0
}

// mayFeedData reports whether a changed file is anything but Go code that is not a program's.
func (e *Experiment) mayFeedData(name string) bool {
	if !reach.IsSource(name) {
		return true
	}
	text, _ := os.ReadFile(filepath.Join(e.current.Root, name)) // a deleted program generates nothing
	file, _ := source.Scan(name, text)
	return file.Package == "main"
}
