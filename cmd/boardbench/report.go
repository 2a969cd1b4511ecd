package main

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/report"
	"github.com/boardbench/boardbench/internal/suite/profile"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

func (a app) reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report FILE... --out DIR",
		Short: "Turn Go benchmark files into a page with charts",
		Long: `Report writes a self-contained index.html, report.md and SVG charts. It reads
the bench format of run and latency, and the output of go test -bench, also
from a CI log or, as -, from standard input. Results from different machines are
shown side by side and never pooled. The *.cpu.pprof files that profile writes
add flame graphs.`,
		Example: `  boardbench run --format bench > run.txt
  boardbench report run.txt --out report`,
		Args: argsBetween(1, unlimited),
	}
	dir := cmd.Flags().String("out", "", "`folder` for the report")

	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		if *dir == "" {
			return withHelpHint(cmd, errors.New("give the report's folder with --out"))
		}
		benchPaths := slices.DeleteFunc(slices.Clone(paths), isProfile)
		runs, err := benchfile.ReadFiles(benchPaths, a.stdin)
		if err != nil {
			return err
		}
		profiles, err := readProfiles(paths)
		if err != nil {
			return err
		}
		files, err := report.Make(runs, profiles, *dir, a.impls)
		if err != nil {
			return err
		}
		if err := a.writeFiles(files, paths...); err != nil {
			return err
		}
		var failures []error
		for _, run := range runs {
			for _, warning := range run.Warnings {
				a.warn(errors.New(warning))
			}
			failures = append(failures, run.Failure)
		}
		return cmp.Or(a.print(ui.Clean(files[0].Path)+"\n"), errors.Join(failures...))
	}
	return cmd
}

func isProfile(path string) bool { return filepath.Ext(path) == ".pprof" }

func readProfiles(paths []string) (profiles []profile.Summary, err error) {
	for _, path := range seq.Filter(paths, isProfile) {
		summary, err := profile.ReadSummary(path)
		if err != nil {
			return nil, err
		}
		profiles = append(profiles, summary)
	}
	return profiles, nil
}
