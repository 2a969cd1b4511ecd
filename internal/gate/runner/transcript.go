package runner

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/sys/lazy"
)

// A transcript follows a test binary's output in bounded memory, however much
// its benchmarks print. go test prints a name, runs the benchmark and then
// prints its figures, so their text can land before, between or on either line.
type transcript struct {
	report Report
	failed string       // the first benchmark to fail
	cause  bytes.Buffer // the start of the first failure or crash
	tail   []byte       // of what was printed since the last result

	name     *regexp.Regexp
	outcome  *regexp.Regexp
	onResult func()
	previous time.Time // of the last result
	line     []byte
	pending  string   // the name that figures would belong to
	failing  *Failure // that indented lines would belong to
	logged   string   // last, by the benchmark that is running under -v
}

const (
	maxLine     = 16 << 10
	maxSettings = 1 << 10
)

var (
	figures = lazy.Regexp(`(\d+)((?:\t *(?:[-+]?[\d.]+|NaN|[-+]Inf) \S+)*\t *-?\d+ B/op\t *-?\d+ allocs/op)\r?\n$`)
	crash   = lazy.Regexp(`(?:^|\t)(panic: |fatal error: |SIG[A-Z]+: )`)
	logLine = lazy.Regexp(`^\s+\S+\.go:\d+: (.*\S)`)
	setting = lazy.Regexp(`(?:^|\W)(goos|goarch|cpu|` + benchfile.WorkloadKey(`\S+`) + `): (.*\S)`)
)

func newTranscript(names []string, onResult func()) *transcript {
	var functions []string
	for _, name := range names {
		functions = append(functions, Function(name))
	}
	name := `(?:` + strings.Join(slices.Compact(functions), "|") + `)(?:/\S*|-\d+)?`
	return &transcript{
		previous: time.Now(), onResult: onResult, report: Report{Settings: map[string]string{}, Skips: map[string]string{}},
		name:    regexp.MustCompile(`(` + name + `) *\t`),
		outcome: regexp.MustCompile(`--- (FAIL|SKIP): (` + name + `)\r?\n$`),
	}
}

func (t *transcript) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		t.line = append(t.line, piece...)
		if bytes.HasSuffix(piece, []byte("\n")) {
			t.finish()
		} else if len(t.line) > 2*maxLine {
			t.takeName(string(t.line))
			t.line = append(t.line[:0], t.line[len(t.line)-maxLine:]...)
		}
	}
	return len(p), nil
}

// finish takes the line so far as whole.
func (t *transcript) finish() {
	line := string(t.line)
	t.line = t.line[:0]
	t.takeOutcome(line)
	rest := t.takeName(line)
	// Looking for the end first keeps a chatty benchmark cheap.
	if strings.Contains(rest, " allocs/op") && t.pending != "" {
		if m := figures().FindStringSubmatch(rest); m != nil {
			t.takeFigures(m[1], m[2])
			return
		}
	}
	if len(t.tail) > 2*maxLine {
		t.tail = append(t.tail[:0], t.tail[len(t.tail)-maxLine:]...)
	}
	t.tail = append(t.tail, line...)
	if len(t.report.Settings)+len(t.report.Units) > maxSettings {
		return
	}
	if strings.HasPrefix(line, "Unit ") {
		t.report.Units = append(t.report.Units, strings.TrimSpace(line))
	} else if m := setting().FindStringSubmatch(line); m != nil {
		t.report.Settings[m[1]] = m[2]
	}
}

// takeOutcome notes each benchmark that has failed or skipped itself, with what it logged.
func (t *transcript) takeOutcome(line string) {
	m := t.outcome.FindStringSubmatch(line)
	isIndented := strings.HasPrefix(line, " ")
	switch {
	case m != nil && m[1] == "SKIP":
		t.report.Skips[m[2]] = t.logged
	case m != nil:
		t.failing = &Failure{Benchmark: m[2]}
		t.report.Failures = append(t.report.Failures, t.failing)
	case isIndented && t.failing != nil && len(t.failing.Message) < maxLine:
		t.failing.Message += line
	case isIndented:
		if logged := logLine().FindStringSubmatch(line); logged != nil {
			t.logged = logged[1]
		}
	default:
		t.failing = nil
	}
	if m != nil || strings.HasPrefix(line, "Benchmark") {
		t.logged = ""
	}
	t.takeCause(line, m)
}

// takeCause keeps the start of the first failure or crash.
func (t *transcript) takeCause(line string, outcome []string) {
	if outcome != nil && outcome[1] == "FAIL" && t.failed == "" {
		t.failed = outcome[2]
		t.cause.Reset()
		t.cause.WriteString(outcome[0])
	} else if at := crash().FindStringSubmatchIndex(line); at != nil && t.cause.Len() == 0 {
		t.cause.WriteString(line[at[2]:])
	} else if t.cause.Len() > 0 && t.cause.Len() < maxLine {
		t.cause.WriteString(line)
	}
}

// takeName returns what follows the last name in line, or all of it.
func (t *transcript) takeName(line string) string {
	matches := t.name.FindAllStringSubmatchIndex(line, -1)
	if matches == nil {
		return line
	}
	last := matches[len(matches)-1]
	t.pending = line[last[2]:last[3]]
	// Without the probe, a benchmark that prints its own name may have put it right before this one.
	if at := strings.LastIndex(t.pending, Function(t.pending)+"/"); at > 0 && strings.HasPrefix(t.pending[at:], t.pending[:at]) && t.pending[at-1] != '/' {
		t.pending = t.pending[at:]
	}
	return line[last[1]:]
}

func (t *transcript) takeFigures(n, values string) {
	result := Result{Name: t.pending, Values: map[string]float64{}, Took: time.Since(t.previous)}
	t.previous = time.Now()
	result.N, _ = strconv.Atoi(n)
	for fields := strings.Fields(values); len(fields) > 0; fields = fields[2:] {
		result.Values[fields[1]], _ = strconv.ParseFloat(fields[0], 64)
	}
	t.report.Results, t.pending, t.tail = append(t.report.Results, result), "", t.tail[:0]
	if t.failed == "" {
		t.cause.Reset() // it only looked like a crash
	}
	t.onResult()
}

// lastWords returns the start of a crash, or else the last few lines.
func (t *transcript) lastWords() string {
	if t.cause.Len() > 0 {
		return t.cause.String()
	}
	const most = 15
	lines := strings.Split(strings.TrimSpace(string(t.tail)), "\n")
	return strings.Join(lines[max(len(lines)-most, 0):], "\n") + "\n"
}
