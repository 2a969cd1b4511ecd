package manual

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/testenv"
)

var (
	// A console block is a command after "$ ", and then its output.
	consoleBlock = regexp.MustCompile("(?ms)^```console\n\\$ (.*?)\n(.*?)^```$")
	// These differ from run to run: commit hashes, times and percentages.
	varying = regexp.MustCompile(`\b[0-9a-f]{12}\b|\d[\d.]* [nµm]?s\b|\d+\.\d+`)
)

const quickNote = "; --quick, so not checked against go test"

// The pages show compare and bisect finding a regression. Each command runs with its own
// threshold, on the change that the page describes, and must give the verdict shown.
func TestExamplesGiveTheirVerdicts(t *testing.T) {
	testenv.Slow(t, "go", "git", "bash")
	const slowDown = `sed -i.orig 's/fibonacci(16)/fibonacci(18)/' calibration_test.go && rm *.orig`
	for page, change := range map[string]string{
		"pull-requests.md": slowDown,
		"regressions.md":   slowDown + ` && git commit -qam 'Recurse deeper' && git commit -q --allow-empty -m last`,
	} {
		t.Run(page, func(t *testing.T) {
			block := consoleBlock.FindStringSubmatch(testenv.Read(t, filepath.Join(testenv.Root(t), "docs", page)))
			if block == nil {
				t.Fatal("the page has no console block")
			}
			command, shown := block[1], block[2]

			w := newClone(t, smallModule)
			w.shell(change)
			// Other tests load the machine, which would make the two lengths disagree at random.
			cmd := w.command(command + " --quick")
			out, err := cmd.CombinedOutput()
			if cmd.ProcessState.ExitCode() != 1 {
				t.Fatalf("%s: %v, want exit status 1\n%s", command, err, out)
			}
			got := stableLines(strings.ReplaceAll(string(out), quickNote, ""))
			for _, line := range stableLines(shown) {
				if !slices.Contains(got, line) {
					t.Errorf("the page shows %q, but %s printed:\n%s", line, command, out)
				}
			}
		})
	}
}

// stableLines masks the figures in output, and drops the indented lines, which come from sampled profiles.
func stableLines(output string) (lines []string) {
	for line := range strings.Lines(output) {
		if !strings.HasPrefix(line, " ") {
			words := strings.Fields(varying.ReplaceAllString(line, "N"))
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return lines
}
