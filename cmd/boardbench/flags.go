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
)

// completeFlag registers the shell completions of a flag.
func completeFlag(cmd *cobra.Command, flag string, choices []string) {
	completions := cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, completions))
}

// unlimited is the upper bound of a count that has none.
const unlimited = math.MaxInt

// argsBetween is like cobra.RangeArgs, with more helpful errors.
func argsBetween(minArgs, maxArgs int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < minArgs:
			return withHelpHint(cmd, errors.New("an argument is missing: "+cmd.UseLine()))
		case len(args) > maxArgs:
			return withHelpHint(cmd, fmt.Errorf("unexpected argument %q", args[maxArgs]))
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
	c := &choice{value: formats[0], allowed: formats}
	cmd.Flags().Var(c, "format", strings.Join(formats, ", "))
	completeFlag(cmd, "format", formats)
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

// A count is a flag whose value is a whole number from 1 to limit.
type count struct {
	value *int
	limit int
}

// countFlag adds a count flag. Its default is the current *value.
func countFlag(cmd *cobra.Command, value *int, limit int, name, usage string) {
	cmd.Flags().Var(count{value, limit}, name, usage)
}

func (c count) String() string { return strconv.Itoa(*c.value) }
func (c count) Type() string   { return "N" }

func (c count) Set(text string) error {
	n, err := strconv.Atoi(text)
	switch {
	case err != nil || n < 1:
		return errors.New("give a whole number, 1 or more")
	case n > c.limit:
		return fmt.Errorf("the limit is %d", c.limit)
	}
	*c.value = n
	return nil
}

// maxDuration caps durations. It is longer than any job, yet safe to multiply without overflow.
const maxDuration = 1000 * time.Hour

// durationFlag adds a flag whose value is a positive duration.
func durationFlag(cmd *cobra.Command, value *time.Duration, initial time.Duration, name, usage string) {
	*value = initial
	usage = fmt.Sprintf("%s, a `duration` (default %v)", usage, initial)
	cmd.Flags().Func(name, usage, func(text string) error {
		d, err := time.ParseDuration(text)
		if err != nil || d <= 0 {
			return errors.New("give a duration, such as 90s")
		}
		*value = min(d, maxDuration)
		return nil
	})
}

// setPercent returns a flag setter that stores a percentage as a fraction.
func setPercent(fraction *float64) func(string) error {
	return func(text string) (err error) {
		*fraction, err = parsePercent(text)
		return err
	}
}

// parsePercent returns 0.02 for "2" or "2%".
func parsePercent(text string) (fraction float64, err error) {
	percent, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
	inRange := 0 <= percent && percent < 1e6 // false for NaN
	if err != nil || !inRange {
		return 0, errors.New("give a percentage, such as 2 or 0.5%")
	}
	return percent / 100, nil
}
