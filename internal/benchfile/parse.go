package benchfile

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/sys/lazy"
)

var (
	failure = lazy.Regexp(`^(--- FAIL|FAIL(\s|$)|panic: |fatal error: |signal: [a-z]|\*\*\* Test killed)|^Benchmark\S*\s.*(--- FAIL|panic: |fatal error: |signal: killed)`)
	passed  = lazy.Regexp(`^(PASS\s*$|ok\s+\S)`)
	setting = lazy.Regexp(`^([a-z][^\sA-Z:]*):(\s|$)`)
	// started is a name after which go test has begun to wait for the figures.
	started = lazy.Regexp(`^(Benchmark\S*)( *\t|  +\S)|^(Benchmark\S*-\d+)\s+\S`)
)

// mostWarnings is how many lost values a file lists one by one.
const mostWarnings = 5

type parser struct {
	File
	line   line
	config []benchfmt.Config // results share it, so a change makes a copy
	units  map[string]bool   // seen on complete lines
	lost   int

	announced string // the name alone on a line, as go test -v prints it
	verbose   bool   // such a name has been seen, and the package's run has not ended
	waiting   line   // the name of a result whose figures have not come yet
}

// parse reads the output of go test. It does not use benchfmt's reader, which loses a
// whole line for one bad value, and takes "panic: x" for a setting.
func parse(lines []line, name string) (*File, error) {
	p := &parser{File: File{Name: name, Units: map[string]Unit{}}, units: map[string]bool{}}
	for _, p.line = range lines {
		if err := p.take(p.line.text); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, p.line.number, err)
		}
	}
	p.stopWaiting()
	if p.lost > mostWarnings {
		p.Warnings = append(p.Warnings, fmt.Sprintf("%s: %d more values are left out for such reasons.", name, p.lost-mostWarnings))
	}
	return &p.File, nil
}

func (p *parser) take(text string) error {
	if r, ok := findResult(text); ok {
		return p.takeResult(r)
	}
	switch {
	case failure().MatchString(text):
		p.waiting, p.verbose = line{}, false
		if p.Failure == nil {
			p.Failure = fmt.Errorf("%s:%d: the run failed: %.100s", p.Name, p.line.number, strings.Join(strings.Fields(text), " "))
		}
	case strings.Contains(text, "--- SKIP"):
		p.waiting = line{}
	case started().MatchString(text), p.line.open && strings.HasPrefix(text, "Benchmark"):
		p.stopWaiting()
		p.waiting = line{number: p.line.number, text: strings.Fields(text)[0]}
	case strings.HasPrefix(text, "Benchmark") && len(strings.Fields(text)) == 1:
		p.stopWaiting()
		p.announced, p.verbose = strings.TrimSpace(text), true
	case passed().MatchString(text):
		p.verbose = false
	case strings.HasPrefix(text, "Unit "):
		AddUnit(p.Units, text)
	case setting().MatchString(text):
		key, value, _ := strings.Cut(text, ":")
		return p.takeSetting(key, strings.TrimSpace(value))
	case strings.Contains(text, "ns/op") && strings.Contains(text, "Benchmark") && !logged().MatchString(text):
		p.warn(p.line, "this result cannot be read")
	}
	return nil
}

func (p *parser) takeSetting(key, value string) error {
	if key == "goos" || key == "pkg" {
		p.stopWaiting()
		p.verbose = false
	}
	// Benchmarks print the hashes of their workloads on purpose.
	printedByABenchmark := p.waiting.text != "" || p.verbose && !strings.HasPrefix(key, WorkloadKey(""))
	fromTheGoCommand := key == "go" && strings.Contains(value, " ") && !strings.HasPrefix(value, "go") && !strings.HasPrefix(value, "devel")
	at := slices.IndexFunc(p.config, func(c benchfmt.Config) bool { return c.Key == key })
	if printedByABenchmark || fromTheGoCommand || len(value) > 1<<12 || (at >= 0 && string(p.config[at].Value) == value) {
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

func (p *parser) takeResult(r found) error {
	name := r.name
	switch {
	case r.whole || (name != "" && r.start == 0):
		p.stopWaiting()
	case p.waiting.text != "":
		name, p.waiting = p.waiting.text, line{}
	case name == "":
		name = p.announced
	}
	if p.announced = ""; name == "" {
		p.warn(p.line, "these figures have no benchmark's name")
		return nil
	}
	values, err := p.valuesOf(name, r.figures)
	if len(values) > 0 {
		p.Results = append(p.Results, &benchfmt.Result{
			Config: slices.Clip(p.config), Name: benchfmt.Name(strings.TrimPrefix(name, "Benchmark")), Iters: r.iterations, Values: values,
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
			p.warn(p.line, fmt.Sprintf("the line of %s goes on with %.30q, which is no figure", name, text))
			return values, nil
		case !finite:
			p.warn(p.line, fmt.Sprintf("%s reports %s for %s", name, text, unit))
		case len(figures) == 2 && p.isCut(unit):
			p.warn(p.line, "the line of "+name+" is cut short")
		default:
			values, p.units[unit] = append(values, benchfmt.Value{Value: value, Unit: unit}), true
		}
	}
	if len(figures) > 0 {
		p.warn(p.line, fmt.Sprintf("the line of %s ends in %.30q, with no unit", name, figures[0].text))
	}
	return values, nil
}

// isCut reports whether a line's last unit is only the start of one that is known.
func (p *parser) isCut(unit string) bool {
	if p.units[unit] || isStandard(unit) {
		return false
	}
	known := standardUnits
	if p.line.open {
		known = slices.AppendSeq(slices.Clone(known), maps.Keys(p.units))
	} else if !strings.Contains(unit, "/") {
		return false // a custom unit may well be called "B" or "ns"
	}
	return slices.ContainsFunc(known, func(whole string) bool { return strings.HasPrefix(whole, unit) })
}

func (p *parser) stopWaiting() {
	if p.waiting.text != "" {
		p.warn(p.waiting, p.waiting.text+" has no complete figures")
	}
	p.waiting = line{}
}

func (p *parser) warn(at line, cause string) {
	if p.lost++; p.lost <= mostWarnings {
		p.Warnings = append(p.Warnings, fmt.Sprintf("%s:%d: %s, so that is left out.", p.Name, at.number, cause))
	}
}
