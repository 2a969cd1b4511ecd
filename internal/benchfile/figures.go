package benchfile

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A field is a word of a line, and where it starts.
type field struct {
	text  string
	start int
}

func fieldsOf(text string) (fields []field) {
	at := 0
	for word := range strings.FieldsSeq(text) {
		at += strings.Index(text[at:], word)
		fields = append(fields, field{word, at})
		at += len(word)
	}
	return fields
}

// A resultMatch is a result, or the part of one that is on a line.
//
// go test prints a name, runs the benchmark and then prints its figures, so the
// benchmark's own output appears before the name or between the two.
type resultMatch struct {
	name       string // with "Benchmark", or "" if it is on an earlier line
	start      int    // of the name
	whole      bool   // the figures directly follow the name
	iterations int
	figures    []field // a value, a unit, and so on
}

// findResult looks for the figures of a result, and for its name before them.
func findResult(text string) (r resultMatch, ok bool) {
	if !strings.Contains(text, "Benchmark") && !strings.Contains(text, "/op") {
		return r, false
	}
	fields := fieldsOf(text)
	for i, f := range fields {
		digits := f.text[len(strings.TrimRightFunc(f.text, unicode.IsDigit)):]
		afterName := r.name != "" && fields[i-1].start <= r.start && digits == f.text
		iterations, err := strconv.Atoi(digits)
		if err == nil && startsFigures(fields[i+1:], afterName) && !strings.Contains(f.text, "Benchmark") {
			r.whole = afterName
			r.iterations = iterations
			r.figures = fields[i+1:]
			return r, true
		}
		if at := strings.Index(f.text, "Benchmark"); at >= 0 {
			r.name, r.start = f.text[at:], f.start+at
		}
	}
	return r, false
}

// startsFigures reports whether fields start with a value and a unit. Unless they
// follow a name, the unit must be ns/op, as they could be the benchmark's own output.
func startsFigures(fields []field, afterName bool) bool {
	if len(fields) < 2 || isValue(fields[1].text) {
		return false
	}
	if afterName {
		return isValue(fields[0].text) || isStandard(fields[1].text)
	}
	return isValue(fields[0].text) && fields[1].text == "ns/op"
}

func isValue(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil
}

var standardUnits = []string{"ns/op", "sec/op", "B/op", "allocs/op", "MB/s"}

func isStandard(unit string) bool { return slices.Contains(standardUnits, unit) }
