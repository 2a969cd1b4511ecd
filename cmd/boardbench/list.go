package main

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/sys/seq"
	"github.com/boardbench/boardbench/puzzle"
)

func (a app) listCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List the implementations and workloads",
		Example: "  boardbench list",
		Args:    argsBetween(0, 0),
		RunE: func(*cobra.Command, []string) error {
			impls := ui.NewTable("implementation", "solves", "idea")
			for _, im := range a.impls {
				solves := seq.Filter(puzzleNames, func(name string) bool { return im.Solves(puzzle.Name(name)) })
				if im.Unavailable != nil {
					im.Idea = "unavailable: " + im.Unavailable.Error()
				}
				impls.Add(im.Name, strings.Join(solves, ", "), im.Idea)
			}
			workloads := ui.NewTable("workload", "puzzle", "cases>", "hash", "kind")
			for _, w := range suite.Workloads() {
				workloads.Add(w.Name, string(w.Puzzle), strconv.Itoa(w.Size), w.Hash(), w.About)
			}
			return a.print(impls.Text(a.style()) + "\n" + workloads.Text(a.style()))
		},
	}
}
