package benchfile

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/perf/benchfmt"
)

var (
	failure = regexp.MustCompile(`^(--- FAIL|FAIL(\s|$)|panic: |fatal error: |signal: [a-z]|\*\*\* Test killed)` +
		`|^Benchmark\S*\s.*(--- FAIL|panic: |fatal error: |signal: killed)`)
	passed  = regexp.MustCompile(`^(PASS\s*$|ok\s+\S)`)
	setting = regexp.MustCompile(`^([a-z][^\sA-Z:]*):(\s|$)`)
	// started matches the name of a benchmark that has started, but has not printed its figures yet.
	started = regexp.MustCompile(`^(Benchmark\S*)( *\t|  +\S)|^(Benchmark\S*-\d+)\s+\S`)
)

// maxWarnings is how many dropped values get a warning each.
const maxWarnings = 5

type parser struct {
	File
	line    line
	config  []benchfmt.Config // results share it, so a change makes a copy
	units   map[string]bool   // seen on complete lines
	dropped int               // values that could not be read

	announced string // the name alone on a line, as go test -v prints it
	verbose   bool   // such a name has been seen, and the package's run has not ended
	pending   line   // the name of a result whose figures have not come yet
	running   int    // the line of the latest benchmark, unless a status line has followed
}

// parse reads the output of go test. It does not use benchfmt's reader, which loses a
// whole line for one bad value, and takes "panic: x" for a setting.
func parse(lines []line, name string) (*File, error) {
	p := &parser{File: File{Name: name, Units: map[string]Unit{}}, units: map[string]bool{}}
	for _, p.line = range lines {
		if err := p.parseLine(p.line.text); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, p.line.number, err)
		}
	}
	if p.running > 0 {
		p.CutOffIn = cmp.Or(p.pending.text, p.CutOffIn)
	}
	p.endRun(false)
	if p.dropped > maxWarnings {
		summary := fmt.Sprintf("%s: %d more values are left out for such reasons.", name, p.dropped-maxWarnings)
		p.Warnings = append(p.Warnings, summary)
	}
	return &p.File, nil
}

func (p *parser) parseLine(text string) error {
	if r, ok := findResult(text); ok {
		return p.parseResult(r)
	}
	switch {
	case failure.MatchString(text):
		p.pending = line{}
		p.endRun(true)
		if p.Failure == nil {
			message := strings.Join(strings.Fields(text), " ")
			p.Failure = fmt.Errorf("%s:%d: %s: %.100s", p.Name, p.line.number, RunFailed, message)
		}
	case strings.Contains(text, "--- SKIP"):
		p.pending = line{}
	case started.MatchString(text), p.line.unterminated && strings.HasPrefix(text, "Benchmark"):
		p.dropPending()
		p.pending = line{number: p.line.number, text: strings.Fields(text)[0]}
		p.running = p.line.number
	case strings.HasPrefix(text, "Benchmark") && len(strings.Fields(text)) == 1:
		p.dropPending()
		p.announced = strings.TrimSpace(text)
		p.verbose = true
		p.running = p.line.number
	case passed.MatchString(text):
		p.endRun(true)
	case strings.HasPrefix(text, "Unit "):
		AddUnit(p.Units, text)
	case setting.MatchString(text):
		key, value, _ := strings.Cut(text, ":")
		return p.parseSetting(key, strings.TrimSpace(value))
	case strings.Contains(text, "ns/op") && strings.Contains(text, "Benchmark") && !logged.MatchString(text):
		p.warn(p.line, "this result cannot be read")
	}
	return nil
}

// endRun ends a package's run: at a status line, or else at the next package or the end of the file.
func (p *parser) endRun(hasStatus bool) {
	if !hasStatus {
		p.dropPending()
		p.UnendedLine = cmp.Or(p.UnendedLine, p.running)
	}
	p.HasEnd = p.HasEnd || hasStatus
	p.running = 0
	p.verbose = false
}

func (p *parser) parseSetting(key, value string) error {
	if key == "goos" || key == "pkg" {
		p.endRun(false)
	}
	// Benchmarks print the hashes of their workloads on purpose.
	printedByABenchmark := p.pending.text != "" || p.verbose && !strings.HasPrefix(key, WorkloadKey(""))
	// A line such as "go: downloading x" is a message from the go command.
	isVersion := strings.HasPrefix(value, "go") || strings.HasPrefix(value, "devel")
	fromTheGoCommand := key == "go" && strings.Contains(value, " ") && !isVersion
	at := slices.IndexFunc(p.config, func(c benchfmt.Config) bool { return c.Key == key })
	unchanged := at >= 0 && string(p.config[at].Value) == value
	if printedByABenchmark || fromTheGoCommand || len(value) > maxValue || unchanged {
		return nil
	}
	p.config = slices.Clone(p.config)
	if at >= 0 {
		p.config = slices.Delete(p.config, at, at+1)
	}
	if value != "" {
		p.config = append(p.config, benchfmt.Config{Key: key, Value: []byte(value), File: true})
	}
	if len(p.config) > maxKeys {
		return fmt.Errorf("the file has more than the limit of %d different settings", maxKeys)
	}
	return nil
}

func (p *parser) parseResult(r resultMatch) error {
	name := r.name
	switch {
	case r.whole || (name != "" && r.start == 0):
		p.dropPending()
	case p.pending.text != "":
		name = p.pending.text
		p.pending = line{}
	case name == "":
		name = p.announced
	}
	p.announced = ""
	p.running = p.line.number
	if name == "" {
		p.warn(p.line, "these figures have no benchmark's name")
		return nil
	}
	dropped := p.dropped
	values, err := p.valuesOf(name, r.figures)
	if p.line.unterminated && p.dropped > dropped {
		p.CutOffIn = name
	}
	if len(values) > 0 {
		p.Results = append(p.Results, &benchfmt.Result{
			Config: slices.Clip(p.config),
			Name:   benchfmt.Name(strings.TrimPrefix(name, "Benchmark")),
			Iters:  r.iterations,
			Values: values,
		})
	}
	return err
}

func (p *parser) valuesOf(name string, figures []field) (values []benchfmt.Value, err error) {
	for ; len(figures) >= 2; figures = figures[2:] {
		text, unit := figures[0].text, figures[1].text
		value, _ := strconv.ParseFloat(text, 64)
		finite := isValue(text) && !math.IsNaN(value) && !math.IsInf(value, 0)
		switch {
		case isStandard(unit) && unit != "MB/s" && (!finite || value < 0):
			return nil, fmt.Errorf("%.30s is not a measurement of %s", text, unit)
		case !isValue(text):
			p.warn(p.line, fmt.Sprintf("the line of %s continues with %.30q, which is not a number", name, text))
			return values, nil
		case !finite:
			p.warn(p.line, fmt.Sprintf("%s reports %s for %s", name, text, unit))
		case len(figures) == 2 && p.isTruncated(unit):
			p.warn(p.line, "the line of "+name+" is cut short")
		default:
			values = append(values, benchfmt.Value{Value: value, Unit: unit})
			p.units[unit] = true
		}
	}
	if len(figures) > 0 {
		p.warn(p.line, fmt.Sprintf("the line of %s ends in %.30q, with no unit", name, figures[0].text))
	}
	return values, nil
}

// isTruncated reports whether a line's last unit is only the start of one that is known.
func (p *parser) isTruncated(unit string) bool {
	if p.units[unit] || isStandard(unit) {
		return false
	}
	known := standardUnits
	if p.line.unterminated {
		known = slices.AppendSeq(slices.Clone(known), maps.Keys(p.units))
	} else if !strings.Contains(unit, "/") {
		return false // a custom unit may well be called "B" or "ns"
	}
	return slices.ContainsFunc(known, func(whole string) bool { return strings.HasPrefix(whole, unit) })
}

// dropPending gives up on a result whose figures never came.
func (p *parser) dropPending() {
	if p.pending.text != "" {
		p.warn(p.pending, p.pending.text+" has no complete figures")
	}
	p.pending = line{}
}

func (p *parser) warn(at line, cause string) {
	p.dropped++
	if p.dropped <= maxWarnings {
		p.Warnings = append(p.Warnings, fmt.Sprintf("%s:%d: %s, so that is left out.", p.Name, at.number, cause))
	}
}
