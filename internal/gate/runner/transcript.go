package runner

import (
	"bytes"
	"regexp"
	"strings"
	"time"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/gate/build"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// A transcript parses a test binary's output in bounded memory, however much its
// benchmarks print. go test prints a name, runs the benchmark and then prints its
// figures, so the benchmark's own output can appear before, between or on either line.
//
// It has no lock: os/exec calls Write from one goroutine, and the fields are read after the process has ended.
type transcript struct {
	report      Report
	firstFailed string       // the first benchmark to fail
	cause       bytes.Buffer // the start of the first failure or crash
	tail        []byte       // the end of the output since the last result

	namePattern    *regexp.Regexp
	outcomePattern *regexp.Regexp
	now            func() time.Time
	onResult       func()
	lastResultAt   time.Time
	line           []byte   // the current line, so far
	pending        string   // the benchmark that the next figures belong to
	failing        *Failure // the failure that the next indented lines belong to
	lastLog        string   // the last message that the running benchmark logged under -v
}

const (
	maxLine     = 16 << 10
	maxCause    = 1 << 20 // enough for the stacks of many goroutines
	maxSettings = 1 << 10
)

var (
	// figuresPattern finds the end of a result line: N and the value-unit pairs, of which -benchmem's come last.
	// N is limited to what an int holds, as the benchmark may have printed digits just before it.
	figuresPattern = regexp.MustCompile(`\d{1,18}(?:\t *(?:[-+]?\d+(?:\.\d+)?|NaN|[-+]Inf) \S+)*` +
		`\t *-?\d+ B/op\t *-?\d+ allocs/op\r?\n$`)
	crashPattern   = regexp.MustCompile(`(?:^|\t)(panic: |fatal error: |SIG[A-Z]+: )`)
	logPattern     = regexp.MustCompile(`^\s+\S+\.go:\d+: (.*\S)`)
	settingPattern = regexp.MustCompile(`(?:^|\W)(goos|goarch|cpu|` + benchfile.WorkloadKey(`\S+`) + `): (.*\S)`)
)

// newTranscript returns a transcript for a run of the named benchmarks.
// now is the process's clock. It calls onResult after each result.
func newTranscript(names []string, now func() time.Time, onResult func()) *transcript {
	name := `(?:` + strings.Join(seq.Union(seq.Map(names, Function)), "|") + `)(?:/\S*|-\d+)?`
	return &transcript{
		report:         Report{Settings: map[string]string{}, Skips: map[string]string{}},
		now:            now,
		lastResultAt:   now(),
		onResult:       onResult,
		namePattern:    regexp.MustCompile(`(` + name + `) *\t`),
		outcomePattern: regexp.MustCompile(`--- (FAIL|SKIP): (` + name + `)\r?\n$`),
	}
}

func (t *transcript) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		t.line = append(t.line, piece...)
		if bytes.HasSuffix(piece, []byte("\n")) {
			t.endLine()
		} else if len(t.line) > 2*maxLine {
			t.parseName(string(t.line))
			t.line = keepLast(t.line, maxLine)
		}
	}
	return len(p), nil
}

// keepLast discards all but the last n bytes of b, in place.
func keepLast(b []byte, n int) []byte { return append(b[:0], b[len(b)-n:]...) }

// endLine parses the buffered text as a complete line.
func (t *transcript) endLine() {
	line := string(t.line)
	t.line = t.line[:0]
	t.parseOutcome(line)
	rest := t.parseName(line)
	// The substring test avoids a slow regexp match on every line of a benchmark that prints a lot.
	if strings.Contains(rest, " allocs/op") && t.pending != "" {
		if result, ok := parseFigures(figuresPattern.FindString(rest)); ok {
			t.addResult(result)
			return
		}
	}
	if len(t.tail) > 2*maxLine {
		t.tail = keepLast(t.tail, maxLine)
	}
	t.tail = append(t.tail, line...)
	if len(t.report.Settings)+len(t.report.Units) > maxSettings {
		return
	}
	if strings.HasPrefix(line, "Unit ") {
		t.report.Units = append(t.report.Units, strings.TrimSpace(line))
	} else if m := settingPattern.FindStringSubmatch(line); m != nil {
		t.report.Settings[m[1]] = m[2]
	}
}

// parseOutcome records each benchmark that has failed or was skipped, with what it logged.
func (t *transcript) parseOutcome(line string) {
	m := t.outcomePattern.FindStringSubmatch(line)
	isIndented := strings.HasPrefix(line, " ")
	switch {
	case m != nil && m[1] == "SKIP":
		t.report.Skips[m[2]] = t.lastLog
	case m != nil:
		t.failing = &Failure{Benchmark: m[2]}
		t.report.Failures = append(t.report.Failures, t.failing)
	case isIndented && t.failing != nil && len(t.failing.Message) < maxLine:
		t.failing.Message += line
	case isIndented:
		if logged := logPattern.FindStringSubmatch(line); logged != nil {
			t.lastLog = logged[1]
		}
	default:
		t.failing = nil
	}
	if m != nil || strings.HasPrefix(line, "Benchmark") {
		t.lastLog = ""
	}
	t.recordCause(line, m)
}

// recordCause keeps the start of the first failure or crash. outcome is outcomePattern's match in line, or nil.
func (t *transcript) recordCause(line string, outcome []string) {
	if outcome != nil && outcome[1] == "FAIL" && t.firstFailed == "" {
		t.firstFailed = outcome[2]
		t.cause.Reset()
		t.cause.WriteString(outcome[0])
	} else if at := crashPattern.FindStringSubmatchIndex(line); at != nil && t.cause.Len() == 0 {
		t.cause.WriteString(line[at[2]:])
	} else if t.cause.Len() > 0 && t.cause.Len() < maxCause {
		t.cause.WriteString(line)
	}
}

// parseName sets t.pending to the last benchmark name in line, and returns the text after it.
// If line has no name, it returns all of line.
func (t *transcript) parseName(line string) string {
	matches := t.namePattern.FindAllStringSubmatchIndex(line, -1)
	if matches == nil {
		return line
	}
	last := matches[len(matches)-1]
	t.pending = trimRepeatedName(line[last[2]:last[3]])
	return line[last[1]:]
}

// trimRepeatedName turns "BenchmarkA/xBenchmarkA/x-2" into "BenchmarkA/x-2". Without the
// probe, a benchmark that prints its own name may do so directly before go test prints it.
func trimRepeatedName(name string) string {
	at := strings.LastIndex(name, Function(name)+"/")
	if at > 0 && name[at-1] != '/' && strings.HasPrefix(name[at:], name[:at]) {
		return name[at:]
	}
	return name
}

// parseFigures parses what follows the name in a result line.
func parseFigures(figures string) (Result, bool) {
	reader := benchfmt.NewReader(strings.NewReader("Benchmark "+figures), "")
	reader.Scan()
	parsed, ok := reader.Result().(*benchfmt.Result) // otherwise a *benchfmt.SyntaxError
	if !ok {
		return Result{}, false
	}
	result := Result{N: parsed.Iters, Values: map[string]float64{}}
	for _, v := range parsed.Values {
		if v.OrigUnit != "" { // benchfmt has converted it, as from ns/op to sec/op
			v.Unit, v.Value = v.OrigUnit, v.OrigValue
		}
		result.Values[v.Unit] = v.Value
	}
	return result, true
}

// addResult records the pending benchmark's result.
func (t *transcript) addResult(result Result) {
	result.Name, result.Took = t.pending, t.now().Sub(t.lastResultAt)
	t.lastResultAt = t.now()
	t.report.Results = append(t.report.Results, result)
	t.pending = ""
	t.tail = t.tail[:0]
	if t.firstFailed == "" {
		t.cause.Reset() // the process is still running, so that output was not a crash
	}
	t.onResult()
}

// errorOutput returns the start of a failure or crash, or else the last few lines.
func (t *transcript) errorOutput() string {
	if t.cause.Len() > 0 {
		return t.cause.String()
	}
	return build.LastLines(string(t.tail)) + "\n"
}
