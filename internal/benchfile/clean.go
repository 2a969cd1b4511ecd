package benchfile

import (
	"bufio"
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

// number matches a value as go test prints it, and unitName a word that is not one.
const (
	number   = `(?:[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|(?i:[-+]?Inf|NaN))`
	unitName = `[\d.+-]*[^\s\d.+-]\S*`
)

var (
	// wholeResult matches a name that its figures follow directly, even if the first value is damaged.
	wholeResult = regexp.MustCompile(`(Benchmark\S*)\s+(\d+)\s+` +
		`(?:` + number + `\s+` + unitName + `|\S+\s+(?:` + strings.Join(standardUnits, "|") + `))`)
	// loneFigures must start with ns/op, as other numbers could be the benchmark's own output.
	loneFigures  = regexp.MustCompile(`\d+\s+` + number + `\s+ns/op(\s|$)`)
	validFigures = regexp.MustCompile(`^\d+(\s+` + number + `\s+\S+)*`)
	// started matches the name of a benchmark that has started, but has not printed its figures yet.
	started = regexp.MustCompile(`^(Benchmark\S*)( *\t|  +\S)|^(Benchmark\S*-\d+)\s+\S`)
	failure = regexp.MustCompile(`^(--- FAIL|FAIL(\s|$)|panic: |fatal error: |signal: [a-z]|\*\*\* Test killed)` +
		`|^Benchmark\S*\s.*(--- FAIL|panic: |fatal error: |signal: killed)`)
	passed  = regexp.MustCompile(`^(PASS\s*$|ok\s+\S)`)
	setting = regexp.MustCompile(`^([a-z][^\sA-Z:]*):(\s|$)`)
)

// A cleaner reduces the output of go test to the results and settings, one on each line, that benchfmt can read.
// It also notes how the run ended, which benchfmt does not.
//
// go test prints a name, runs the benchmark and then prints its figures, so the
// benchmark's own output appears before the name or between the two.
type cleaner struct {
	*File
	lines []line
	keys  map[string]bool // of the settings

	announced string // the name alone on a line, as go test -v prints it
	verbose   bool   // such a name has been seen, and the package's run has not ended
	pending   line   // the name of a result whose figures have not come yet
	running   int    // the line of the latest benchmark, unless a status line has followed
}

// clean returns the results and settings among lines, and records in f how the run ended.
func (f *File) clean(lines []line) ([]line, error) {
	c := cleaner{File: f, keys: map[string]bool{}}
	for _, l := range lines {
		if err := c.add(l); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", f.Name, l.number, err)
		}
	}
	if c.running > 0 {
		f.CutOffIn = cmp.Or(c.pending.text, f.CutOffIn)
	}
	c.endRun(false)
	return c.lines, nil
}

func (c *cleaner) add(l line) error {
	if at := wholeResult.FindStringSubmatchIndex(l.text); at != nil {
		c.dropPending()
		return c.addResult(l, l.text[at[2]:at[3]], l.text[at[4]:])
	}
	name := "" // at the start of the line
	if strings.HasPrefix(l.text, "Benchmark") {
		name = strings.Fields(l.text)[0]
	}
	rest := l.text[len(name):]
	switch figures := loneFigures.FindStringIndex(rest); {
	case figures != nil && name != "":
		c.dropPending()
		return c.addResult(l, name, rest[figures[0]:])
	case figures != nil:
		return c.addResult(l, cmp.Or(c.pending.text, c.announced), rest[figures[0]:])
	case failure.MatchString(l.text):
		c.pending = line{}
		c.endRun(true)
		message := strings.Join(strings.Fields(l.text), " ")
		c.Failure = cmp.Or(c.Failure, fmt.Errorf("%s:%d: %s: %.100s", c.Name, l.number, RunFailed, message))
	case strings.Contains(l.text, "--- SKIP"):
		c.pending = line{}
	case started.MatchString(l.text), name != "" && l.unterminated:
		c.dropPending()
		c.pending, c.running = line{number: l.number, text: name}, l.number
	case name != "" && strings.TrimSpace(rest) == "":
		c.dropPending()
		c.announced, c.verbose, c.running = name, true, l.number
	case passed.MatchString(l.text):
		c.endRun(true)
	case strings.HasPrefix(l.text, "Unit "):
		AddUnit(c.Units, l.text)
	case setting.MatchString(l.text):
		return c.addSetting(l)
	case strings.Contains(l.text, "ns/op") && strings.Contains(l.text, "Benchmark") && !logged.MatchString(l.text):
		c.warn(l, "this result cannot be read")
	}
	return nil
}

// endRun ends a package's run: at a status line, or else at the next package or the end of the file.
func (c *cleaner) endRun(hasStatus bool) {
	if !hasStatus {
		c.dropPending()
		c.UnendedLine = cmp.Or(c.UnendedLine, c.running)
	}
	c.HasEnd = c.HasEnd || hasStatus
	c.running = 0
	c.verbose = false
}

// dropPending gives up on a result whose figures never came.
func (c *cleaner) dropPending() {
	if c.pending.text != "" {
		c.warn(c.pending, "%s has no complete figures", c.pending.text)
	}
	c.pending = line{}
}

func (c *cleaner) addSetting(l line) error {
	key, value, _ := strings.Cut(l.text, ":")
	value = strings.TrimSpace(value)
	if key == "goos" || key == "pkg" {
		c.endRun(false)
	}
	// Benchmarks print the hashes of their workloads on purpose.
	printedByABenchmark := c.pending.text != "" || c.verbose && !strings.HasPrefix(key, WorkloadKey(""))
	// A line such as "go: downloading x" is a message from the go command.
	isVersion := strings.HasPrefix(value, "go") || strings.HasPrefix(value, "devel")
	fromTheGoCommand := key == "go" && strings.Contains(value, " ") && !isVersion
	if printedByABenchmark || fromTheGoCommand || len(key)+len(value) > maxSetting {
		return nil
	}
	c.keys[key] = true
	if len(c.keys) > maxKeys {
		return fmt.Errorf("the file has more than the limit of %d different settings", maxKeys)
	}
	c.lines = append(c.lines, line{number: l.number, text: key + ": " + value})
	return nil
}

// addResult cuts off whatever follows the valid figures, for which benchfmt would refuse the whole line.
func (c *cleaner) addResult(l line, name, figures string) error {
	c.announced, c.pending, c.running = "", line{}, l.number
	if name == "" {
		c.warn(l, "these figures have no benchmark's name")
		return nil
	}
	valid := validFigures.FindString(figures)
	l.text = name + " " + valid
	switch rest := strings.Fields(figures[len(valid):]); {
	case len(l.text) >= bufio.MaxScanTokenSize:
		return fmt.Errorf("the result is longer than the limit of %d KiB", bufio.MaxScanTokenSize>>10)
	case len(rest) > 1 && isCost(rest[1]):
		return fmt.Errorf("%.30s is not a measurement of %s", rest[0], rest[1])
	case len(rest) > 1:
		c.dropValue(l, "the line of %s continues with %.30q, which is not a number", name, rest[0])
	case len(rest) == 1:
		c.dropValue(l, "the line of %s ends in %.30q, with no unit", name, rest[0])
	}
	c.lines = append(c.lines, l)
	return nil
}
