package manual

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/stats"
	"github.com/boardbench/boardbench/internal/testenv"
)

// calibrated returns how a file of scripts/calibrate was recorded, and the fields of its lines.
func (r recorded) calibrated(name string) (method string, lines [][]string) {
	heading, text, _ := strings.Cut(testenv.Read(r, r.path("calibration/"+name)), "\n")
	for line := range strings.Lines(text) {
		if line[0] != '#' {
			lines = append(lines, strings.Fields(line))
		}
	}
	return "\nRecorded with " + strings.TrimPrefix(heading, "# ") + ".\n", lines
}

// A judged is what one tool said of one row.
type judged struct{ kind, trial, tool, row, planted, verdict, half string }

func (r recorded) judged(file, tool, kind string) (rows []judged) {
	_, lines := r.calibrated(file)
	for _, f := range lines {
		if j := (judged{f[0], f[1], f[2], f[3], f[4], f[5], f[6]}); j.tool == tool && j.kind == kind {
			rows = append(rows, j)
		}
	}
	return rows
}

func only(rows []judged, keep func(judged) bool) []judged {
	return slices.DeleteFunc(slices.Clone(rows), func(j judged) bool { return !keep(j) })
}

func isPlanted(j judged) bool { return j.planted != "0" }

func isFalseAlarm(j judged) bool {
	return !isPlanted(j) && slices.Contains([]string{"slower", "faster", "allocates"}, j.verdict)
}

func called(verdict string) func(judged) bool {
	return func(j judged) bool { return j.verdict == verdict }
}

func ofRows(rows []judged, counts func(judged) bool) string {
	return fmt.Sprintf("%d of %d", len(only(rows, counts)), len(rows))
}

func ofComparisons(rows []judged, counts func(judged) bool) string {
	trials := func(rows []judged) int {
		return len(slices.CompactFunc(rows, func(a, b judged) bool { return a.trial == b.trial }))
	}
	return fmt.Sprintf("%d of %d", trials(only(rows, counts)), trials(slices.Clone(rows)))
}

func falseAlarms(rows []judged) string   { return ofComparisons(rows, isFalseAlarm) }
func inconclusive(rows []judged) string  { return ofRows(rows, called("inconclusive")) }
func plantedFound(rows []judged) string  { return ofRows(only(rows, isPlanted), called("slower")) }
func plantedMissed(rows []judged) string { return ofRows(only(rows, isPlanted), called("same")) }

func (r recorded) calibration() string {
	t := ui.NewTable("", "compare>", "compare, a core busy>", "benchstat, usual>", "interleaved>", "strict>")
	for _, question := range []struct {
		asks, kind string
		answer     func([]judged) string
	}{
		{"identical code: comparisons with a false alarm", "identical", falseAlarms},
		{"identical code: rows inconclusive", "identical", inconclusive},
		{"a function added: comparisons with a false alarm", "unrelated", falseAlarms},
		{"a function added: rows inconclusive", "unrelated", inconclusive},
		{"3% planted: rows called slower", "planted", plantedFound},
		{"3% planted: rows called the same", "planted", plantedMissed},
		{"3% planted: comparisons with a false alarm", "planted", falseAlarms},
	} {
		cells := []string{question.asks}
		for _, rows := range [][]judged{
			r.judged("rows.txt", "compare", question.kind),
			r.judged("rows.txt", "compare", "busy-"+question.kind),
			r.judged("rows.txt", "benchstat-usual", question.kind),
			r.judged("rows.txt", "benchstat-interleaved", question.kind),
			r.judged("rows.txt", "benchstat-strict", question.kind),
		} {
			if len(rows) == 0 {
				cells = append(cells, "-")
			} else {
				cells = append(cells, question.answer(rows))
			}
		}
		t.Add(cells...)
	}
	method, _ := r.calibrated("rows.txt")
	return t.Markdown() + method
}

func (r recorded) suite() string {
	t := ui.NewTable("change", "planted rows called slower>", "false alarms>",
		"untouched>", "unchecked>", "same>", "inconclusive>", "median interval>")
	for _, change := range []struct{ kind, label string }{
		{"suite-planted", "4% more work in arena's shark, --budget 2m"},
		{"suite-identical", "identical code, --all"},
	} {
		rows := r.judged("suite.txt", "compare", change.kind)
		var halves []float64
		for _, row := range rows {
			if half, err := strconv.ParseFloat(row.half, 64); err == nil {
				halves = append(halves, half)
			}
		}
		count := func(counts func(judged) bool) string { return strconv.Itoa(len(only(rows, counts))) }
		t.Add(
			change.label,
			plantedFound(rows),
			count(isFalseAlarm),
			count(called("untouched")),
			count(called("unchecked")),
			count(called("same")),
			inconclusive(rows),
			fmt.Sprintf("±%.1f%%", stats.Median(halves)),
		)
	}
	method, _ := r.calibrated("suite.txt")
	return t.Markdown() + method
}

func (r recorded) why() string {
	method, lines := r.calibrated("why.txt")
	named := 0
	for _, f := range lines {
		if f[3] == "true" {
			named++
		}
	}
	return fmt.Sprintf("The planted function was named first for %d of %d causes.", named, len(lines)) + method
}

func (r recorded) bisect() string {
	method, lines := r.calibrated("bisect.txt")
	right := 0
	var seconds []float64
	for _, f := range lines {
		took, err := strconv.ParseFloat(f[5], 64)
		if err != nil {
			r.Fatal(err)
		}
		seconds = append(seconds, took)
		if planted, named := f[2], f[4]; named == planted {
			right++
		}
	}
	const sentence = "It named that commit and no other in %d of %d tries, which took from %.0f to %.0f seconds."
	return fmt.Sprintf(sentence, right, len(lines), slices.Min(seconds), slices.Max(seconds)) + method
}
