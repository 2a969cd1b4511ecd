package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"
	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/counts"
)

// addCounts adds the counts of instructions and branch mispredictions to each row's first sample.
// If this machine cannot count them, it returns the reason, and warns unless the format will show it.
func (a app) addCounts(
	ctx context.Context, rows []suite.Row, results []*benchfmt.Result, format string,
) (noCountsReason string, err error) {
	ctx, stop := cancelOnSignal(ctx)
	defer stop()
	noCountsReason, err = counts.Add(ctx, rows, results, a.progress())
	if noCountsReason != "" && format == "bench" {
		a.warn(errors.New("there are no counts: " + noCountsReason))
	}
	return noCountsReason, err
}

// countCommand is the child process that addCounts runs under valgrind.
func (a app) countCommand() *cobra.Command {
	return &cobra.Command{
		Use:    counts.Command,
		Hidden: true,
		RunE:   func(*cobra.Command, []string) error { return counts.Serve(a.stdin) },
	}
}
