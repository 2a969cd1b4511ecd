package profile

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
)

// nextSteps returns the commands that open the profile files of one workload.
func nextSteps(group []Profile, dir string) string {
	first, last := group[0], group[len(group)-1]
	file := func(p Profile, suffix string) string { return ui.Clean(ui.ShellQuote(p.path(dir, suffix))) }

	var out strings.Builder
	out.WriteString(ui.Wrap("Every profile is scaled to the same work, a million cases, " +
		"so pprof's ms read as ns/case. Each has a flame graph that a browser opens, such as"))
	fmt.Fprintf(&out, "  %s\n", file(last, flameSuffix))
	fmt.Fprintln(&out, "To look further:")
	fmt.Fprintf(&out, "  go tool pprof -http localhost:8080 %s\n", file(last, cpuSuffix))
	fmt.Fprintf(&out, "  go tool pprof -top %s\n", file(first, allocsSuffix))
	if len(group) > 1 {
		fmt.Fprintf(&out, "  go tool pprof -top -diff_base %s \\\n", file(first, cpuSuffix))
		fmt.Fprintf(&out, "    %s\n", file(last, cpuSuffix))
	}
	if pattern, ok := last.hottestGoFunction(); ok {
		fmt.Fprintf(&out, "  go tool pprof -list %s \\\n", ui.ShellQuote(pattern))
		if builtWithTrimpath() {
			fmt.Fprintf(&out, "    -trim_path %s \\\n", path.Clean(sourceRoot))
		}
		fmt.Fprintf(&out, "    %s\n", file(last, cpuSuffix))
		if builtWithTrimpath() {
			fmt.Fprintln(&out, "Run -list in a checkout of the version that this binary was built from.")
		}
	}
	return out.String()
}

// hottestGoFunction returns a pprof -list pattern for the solver's Go function with the most time.
func (p Profile) hottestGoFunction() (pattern string, ok bool) {
	for _, stage := range stagesOf(p.cpu) {
		if stage.Kind == Go {
			return strings.ReplaceAll(regexp.QuoteMeta(stage.Name), "…", ".*") + "$", true
		}
	}
	return "", false
}
