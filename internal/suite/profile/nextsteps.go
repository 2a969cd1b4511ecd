package profile

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/sys/seq"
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
	return out.String() + last.disassembly(file(last, cpuSuffix))
}

// goRunFolder matches the folder of a binary that go run has built, in its temporary folder or in its cache.
var goRunFolder = regexp.MustCompile(`(go-build\d+.b\d+.exe|[0-9a-f]{64}-d)$`)

// disassembly returns the command that shows the time of each instruction in the solver's hottest function.
func (p Profile) disassembly(file string) string {
	binary, err := os.Executable()
	symbol := p.hottestSymbol()
	switch {
	case err != nil || symbol == "":
		return ""
	case goRunFolder.MatchString(filepath.Dir(binary)):
		return ui.Wrap("To see machine code in pprof, profile after go install ./cmd/boardbench: " +
			"go run does not keep a binary with symbols.")
	}
	pattern := regexp.QuoteMeta(path.Base(symbol)) + `\b` // a kernel's symbol has a suffix
	return fmt.Sprintf("  go tool pprof -disasm %s \\\n    %s \\\n    %s\n",
		ui.ShellQuote(pattern), ui.Clean(ui.ShellQuote(binary)), file)
}

// hottestSymbol returns the solver's function with the most time, counting what is inlined in it, or "".
func (p Profile) hottestSymbol() (hottest string) {
	times := map[string]int64{}
	for _, sample := range p.cpu.Sample {
		if len(sample.Location) == 0 || len(sample.Location[0].Line) == 0 {
			continue
		}
		lines := sample.Location[0].Line
		if name := lines[len(lines)-1].Function.Name; strings.HasPrefix(name, modulePrefix) {
			if times[name] += sample.Value[0]; times[name] > times[hottest] {
				hottest = name
			}
		}
	}
	return hottest
}

// hottestGoFunction returns a pprof -list pattern for the solver's Go function with the most time.
func (p Profile) hottestGoFunction() (pattern string, ok bool) {
	stage, ok := seq.Find(stagesOf(p.cpu), func(s Stage) bool { return s.Kind == Go })
	return strings.ReplaceAll(regexp.QuoteMeta(stage.Name), "…", ".*") + "$", ok
}
