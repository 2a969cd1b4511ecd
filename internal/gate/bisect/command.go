package bisect

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/compare"
	"github.com/boardbench/boardbench/internal/gate/runner"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// Command returns the command line that searches a range of commits with the options o.
func Command(o compare.Options, commits string) string {
	words := []string{"boardbench", "bisect", commits, "--bench", o.Bench}
	addIf := func(isSet bool, flag ...string) {
		if isSet {
			words = append(words, flag...)
		}
	}
	length := runner.Length{N: o.Iterations, Time: o.Benchtime}
	addIf(!slices.Equal(o.Packages, []string{"./..."}), "--pkg", strings.Join(o.Packages, ","))
	addIf(len(o.Exclude) > 0, "--exclude", strings.Join(o.Exclude, ","))
	addIf(o.Tags != "", "--tags", o.Tags)
	addIf(o.Prepare != "", "--prepare", o.Prepare)
	addIf(o.Timeout != compare.DefaultTimeout, "--timeout", o.Timeout.String())
	addIf(len(o.Procs) > 0, "--cpu", strings.Join(seq.Map(o.Procs, strconv.Itoa), ","))
	addIf(o.Threshold != compare.DefaultThreshold, "--threshold", fmt.Sprintf("%.6g", 100*o.Threshold))
	addIf(length != runner.Length{Time: compare.DefaultBenchtime}, "--benchtime", length.String())
	addIf(o.Quick, "--quick")
	addIf(len(o.Flags) > 0, append([]string{"--"}, o.Flags...)...)
	return strings.Join(seq.Map(words, ui.ShellQuote), " ")
}
