package bisect

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/compare"
	"github.com/boardbench/boardbench/internal/gate/runner"
)

// Command returns the command line that searches a range of commits with the options o.
func Command(o compare.Options, commits string) string {
	words := []string{"boardbench", "bisect", commits, "--bench", o.Bench}
	if !slices.Equal(o.Packages, []string{"./..."}) {
		words = append(words, "--pkg", strings.Join(o.Packages, ","))
	}
	if len(o.Exclude) > 0 {
		words = append(words, "--exclude", strings.Join(o.Exclude, ","))
	}
	if o.Tags != "" {
		words = append(words, "--tags", o.Tags)
	}
	if o.Prepare != "" {
		words = append(words, "--prepare", o.Prepare)
	}
	if o.Timeout != compare.DefaultTimeout {
		words = append(words, "--timeout", o.Timeout.String())
	}
	if len(o.Procs) > 0 {
		words = append(words, "--cpu", joinInts(o.Procs))
	}
	if o.Threshold != compare.DefaultThreshold {
		words = append(words, "--threshold", fmt.Sprintf("%.6g", 100*o.Threshold))
	}
	if o.Iterations > 0 || o.Benchtime != compare.DefaultBenchtime {
		length := runner.Length{N: o.Iterations, Time: o.Benchtime}
		words = append(words, "--benchtime", length.String())
	}
	if o.Quick {
		words = append(words, "--quick")
	}
	if len(o.Flags) > 0 {
		words = append(words, "--")
		words = append(words, o.Flags...)
	}
	for i, word := range words {
		words[i] = ui.ShellQuote(word)
	}
	return strings.Join(words, " ")
}

func joinInts(numbers []int) string {
	texts := make([]string, len(numbers))
	for i, n := range numbers {
		texts[i] = strconv.Itoa(n)
	}
	return strings.Join(texts, ",")
}
