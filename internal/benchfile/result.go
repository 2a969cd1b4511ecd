package benchfile

import (
	"bytes"
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchunit"
)

// Value returns r's figure in a unit as benchmarks print it, such as "ns/op",
// even if the file has it in seconds.
func Value(r *benchfmt.Result, unit string) (float64, bool) {
	factor, tidy := benchunit.Tidy(1, unit)
	for _, v := range r.Values {
		switch v.Unit {
		case unit:
			return v.Value, true
		case tidy:
			return v.Value / factor, true
		}
	}
	return 0, false
}

// Part returns the value of a "/key=value" part of a benchmark's name, or "".
func Part(name benchfmt.Name, key string) string {
	_, parts := name.Parts()
	for _, part := range parts {
		if value, ok := strings.CutPrefix(string(part), "/"+key+"="); ok {
			return value
		}
	}
	return ""
}

// ProcsSuffix returns the "-N" at the end of a benchmark's name, or "".
func ProcsSuffix(name benchfmt.Name) string {
	if _, parts := name.Parts(); len(parts) > 0 && parts[len(parts)-1][0] == '-' {
		return string(parts[len(parts)-1])
	}
	return ""
}

// WorkloadKey is the configuration key that holds a workload's hash.
func WorkloadKey(workload string) string { return "workload-" + workload }

// WorkloadHash returns the hash of the workload in r's name, or "".
func WorkloadHash(r *benchfmt.Result) string {
	return r.GetConfig(WorkloadKey(Part(r.Name, "workload")))
}

// Setting returns a line of a file's configuration.
func Setting(key, value string) benchfmt.Config {
	return benchfmt.Config{Key: key, Value: []byte(strings.Join(strings.Fields(value), " ")), File: true}
}

// Format returns results as a Go benchmark file.
func Format(results []*benchfmt.Result) []byte {
	var text bytes.Buffer
	w := benchfmt.NewWriter(&text)
	for _, r := range results {
		_ = w.Write(r) // writing to a bytes.Buffer cannot fail
	}
	return text.Bytes()
}

// Add appends a figure to r, rounded to five significant digits or, if it is larger, to an integer.
func Add(r *benchfmt.Result, value float64, unit string) {
	if value < 1e5 {
		value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'e', 4, 64), 64)
	} else {
		value = math.Round(value)
	}
	r.Values = append(r.Values, benchfmt.Value{Value: value, Unit: unit})
}

// Figures are the values of one result, by unit.
type Figures map[string]float64

// Set has the parameters of testing.B.ReportMetric.
func (f Figures) Set(value float64, unit string) { f[unit] = value }

// Result returns f as a benchmark's result, with the units in the order in which go test prints them.
func (f Figures) Result(name string, iterations int, config []benchfmt.Config) *benchfmt.Result {
	place := map[string]int{"ns/op": -1, "B/op": 1, "allocs/op": 2}
	inOrder := func(a, b string) int { return cmp.Or(place[a]-place[b], cmp.Compare(a, b)) }
	r := &benchfmt.Result{Config: config, Name: benchfmt.Name(name), Iters: iterations}
	for _, unit := range slices.SortedFunc(maps.Keys(f), inOrder) {
		Add(r, f[unit], unit)
	}
	return r
}
