package benchfile

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"
)

// parse has benchfmt read the lines that clean returned, and adds the results to f.
func (f *File) parse(lines []line) error {
	var text bytes.Buffer
	for _, l := range lines {
		text.WriteString(l.text + "\n")
	}
	var config []benchfmt.Config // results share it until it changes
	units := map[string]bool{}   // those seen so far
	reader := benchfmt.NewReader(&text, f.Name)
	for reader.Scan() {
		_, position := reader.Result().Pos()
		l := lines[position-1]
		switch record := reader.Result().(type) {
		case *benchfmt.SyntaxError:
			return fmt.Errorf("%s:%d: %s", f.Name, l.number, record.Msg)
		case *benchfmt.Result: // which the reader reuses
			values, err := f.usableValues(l, record, units)
			if err != nil {
				return fmt.Errorf("%s:%d: %w", f.Name, l.number, err)
			}
			if !slices.EqualFunc(config, record.Config, isSameSetting) {
				config = record.Clone().Config
			}
			if len(values) > 0 {
				f.Results = append(f.Results, &benchfmt.Result{
					Config: config, Name: slices.Clone(record.Name), Iters: record.Iters, Values: values,
				})
			}
		}
	}
	return reader.Err()
}

func isSameSetting(a, b benchfmt.Config) bool { return a.Key == b.Key && bytes.Equal(a.Value, b.Value) }

// usableValues returns r's finite values in the units that were printed, and adds those units to seen.
func (f *File) usableValues(l line, r *benchfmt.Result, seen map[string]bool) (values []benchfmt.Value, err error) {
	for i, v := range r.Values {
		if v.OrigUnit != "" { // benchfmt turns ns/op into sec/op, except for 0
			v = benchfmt.Value{Value: v.OrigValue, Unit: v.OrigUnit}
		}
		switch finite := !math.IsNaN(v.Value) && !math.IsInf(v.Value, 0); {
		case isCost(v.Unit) && (!finite || v.Value < 0):
			return nil, fmt.Errorf("%v is not a measurement of %s", v.Value, v.Unit)
		case !finite:
			f.dropValue(l, "Benchmark%s reports %v for %s", r.Name, v.Value, v.Unit)
		case i == len(r.Values)-1 && isTruncated(l, v.Unit, seen):
			f.dropValue(l, "the line of Benchmark%s is cut short", r.Name)
		default:
			values = append(values, v)
			seen[v.Unit] = true
		}
	}
	return values, nil
}

var standardUnits = []string{"ns/op", "sec/op", "B/op", "allocs/op", "MB/s"}

// isCost reports whether go test measures a unit, and never prints a negative or infinite value for it.
func isCost(unit string) bool { return unit != "MB/s" && slices.Contains(standardUnits, unit) }

// isTruncated reports whether unit, the last of l, is only the start of a standard unit or of one that was seen.
func isTruncated(l line, unit string, seen map[string]bool) bool {
	known := standardUnits
	if l.unterminated {
		known = slices.AppendSeq(slices.Clone(known), maps.Keys(seen))
	} else if !strings.Contains(unit, "/") {
		return false // a custom unit may well be called "B" or "ns"
	}
	continues := func(whole string) bool { return strings.HasPrefix(whole, unit) }
	return !seen[unit] && !slices.Contains(known, unit) && slices.ContainsFunc(known, continues)
}
