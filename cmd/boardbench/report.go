package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/report"
	"github.com/boardbench/boardbench/internal/sys/atomicfile"
)

func (a app) reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report FILE... --out DIR",
		Short: "Turn Go benchmark files into a page with charts",
		Long: `Report writes a self-contained index.html, report.md and SVG charts. It reads
the bench format of run and latency, and the output of go test -bench, also
from a CI log or, as -, from standard input. Files from several machines stand
side by side and are never pooled.`,
		Example: `  boardbench run --format bench > run.txt
  boardbench report run.txt --out report`,
		Args: arguments(1, unlimited),
	}
	dir := cmd.Flags().String("out", "", "`folder` for the report")

	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		if *dir == "" {
			return withHelpHint(cmd, errors.New("give the report's folder with --out"))
		}
		runs, err := benchfile.ReadFiles(paths, a.stdin)
		if err != nil {
			return err
		}
		files, err := report.Make(runs, *dir, a.implNames())
		if err != nil {
			return err
		}
		for _, file := range files {
			if err := a.checkOutput(file.Path, paths...); err != nil {
				return err
			}
		}
		if err := atomicfile.WriteAll(files...); err != nil {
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
