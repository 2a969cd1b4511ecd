package main

import (
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/report"
)

func (a app) reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report FILE... --out DIR",
		Short: "Turn Go benchmark files into a page with charts",
		Long: `Report writes a self-contained index.html, report.md and SVG charts. It reads
the bench format of run and latency, and the output of go test -bench. Files
from several machines stand side by side and are never pooled.`,
		Example: `  boardbench run --format bench > run.txt
  boardbench report run.txt --out report`,
		Args: arguments(1, unlimited),
	}
	dir := cmd.Flags().String("out", "", "`folder` for the report")

	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		if *dir == "" {
			return withHelpHint(cmd, errors.New("give the report's folder with --out"))
		}
		if err := report.Write(paths, *dir, a.implNames()); err != nil {
			return err
		}
		return a.print(ui.Clean(filepath.Join(*dir, "index.html")) + "\n")
	}
	return cmd
}
