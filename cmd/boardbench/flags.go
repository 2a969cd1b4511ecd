package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/puzzle"
)

var puzzleNames = []string{string(puzzle.Shark), string(puzzle.Stacks)}

// selectionFlags adds the flags that choose rows, and returns the function that reads them.
func (a app) selectionFlags(cmd *cobra.Command) func() suite.Selection {
	var s suite.Selection
	var input string
	flags := cmd.Flags()
	flags.StringVar(&s.Puzzle, "puzzle", "", "only this `puzzle`: shark or stacks")
	flags.StringSliceVar(&s.Impls, "impl", nil, "only these implementations, by `names`")
	flags.StringSliceVar(&s.Workloads, "workload", nil, "only these workloads, by `names`")
	flags.StringVar(&input, "input", "", "use the cases in this `file` as the workload")
	cmd.MarkFlagsMutuallyExclusive("workload", "input")
	complete(cmd, "puzzle", puzzleNames)
	complete(cmd, "impl", a.implNames())
	complete(cmd, "workload", workloadNames())
	return func() suite.Selection {
		if flags.Changed("input") {
			s.Input = new(suite.NewInput(input, a.stdin))
		}
		return s
	}
}

func (a app) implNames() (names []string) {
	for _, im := range a.impls {
		names = append(names, im.Name)
	}
	return names
}

func workloadNames() (names []string) {
	for _, w := range suite.Workloads() {
		names = append(names, w.Name)
	}
	return names
}

func complete(cmd *cobra.Command, flag string, choices []string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)))
}

// completePuzzle offers a puzzle first and files after it.
func completePuzzle(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) == 0 {
		return puzzleNames, cobra.ShellCompDirectiveNoFileComp
	}
	return nil, cobra.ShellCompDirectiveDefault
}

const unlimited = math.MaxInt

// arguments accepts between least and most arguments.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return withHelpHint(cmd, errors.New("an argument is missing: "+cmd.UseLine()))
		case len(args) > most:
			return withHelpHint(cmd, fmt.Errorf("unexpected argument %q", args[most]))
		}
		return nil
	}
}

func withHelpHint(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nRun '%s --help' for usage", err, cmd.CommandPath())
}

// A choice is a flag with a fixed set of values.
type choice struct {
	value   string
	allowed []string
}

// formatFlag adds --format, whose default is the first of formats.
func formatFlag(cmd *cobra.Command, formats ...string) *string {
	c := &choice{formats[0], formats}
	cmd.Flags().Var(c, "format", strings.Join(formats, ", "))
	complete(cmd, "format", formats)
	return &c.value
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return "name" }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return errors.New("choose from " + strings.Join(c.allowed, ", "))
	}
	c.value = value
	return nil
}

// A count is a flag whose value is a whole number from 1 to most.
type count struct {
	value *int
	most  int
}

// countFlag adds a count, whose default is what value holds.
func countFlag(cmd *cobra.Command, value *int, most int, name, usage string) {
	cmd.Flags().Var(count{value, most}, name, usage)
}

func (c count) String() string { return strconv.Itoa(*c.value) }
func (c count) Type() string   { return "N" }

func (c count) Set(text string) error {
	n, err := strconv.Atoi(text)
	switch {
	case err != nil || n < 1:
		return errors.New("give a whole number, 1 or more")
	case n > c.most:
		return fmt.Errorf("the limit is %d", c.most)
	}
	*c.value = n
	return nil
}

// forEver is longer than any job, and can still be multiplied without overflow.
const forEver = 1000 * time.Hour

// durationFlag adds a flag whose value is a positive duration.
func durationFlag(cmd *cobra.Command, value *time.Duration, initial time.Duration, name, usage string) {
	*value = initial
	cmd.Flags().Func(name, fmt.Sprintf("%s, a `duration` (default %v)", usage, initial), func(text string) (err error) {
		if *value, err = time.ParseDuration(text); err != nil || *value <= 0 {
			return errors.New("give a duration, such as 90s")
		}
		*value = min(*value, forEver)
		return nil
	})
}
