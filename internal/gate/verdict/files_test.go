package verdict_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/exit"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/gate/judge"
	"github.com/boardbench/boardbench/internal/gate/render"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// resultLines returns count results of one benchmark, whose times range up to 10% above ns.
func resultLines(name string, count int, ns float64) (text string) {
	for i := range count {
		noise := 1 + float64(i%50)/500
		text += fmt.Sprintf("Benchmark%s\t1000\t%g ns/op\t%g MB/s\n", name, ns*noise, 1000/ns)
	}
	return text
}

// withPrintedLines returns header and ten results. Before each result
// the benchmark prints a line that looks like a setting, with one of numValues values.
func withPrintedLines(header string, numValues int, ns float64) string {
	text := header
	for i, result := range slices.Collect(strings.Lines(resultLines("Sum-4", 10, ns))) {
		text += fmt.Sprintf("hits: %d\n%s", int(ns)+i%numValues, result)
	}
	return text
}

func manyRows(rows, count int, ns float64) (text string) {
	for row := range rows {
		text += resultLines(fmt.Sprintf("R%dx-4", row), count, ns)
	}
	return text
}

func parseFile(t *testing.T, name, text string) *benchfile.File {
	t.Helper()
	file, err := benchfile.Read(strings.NewReader(text), name)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// judgeFiles returns compare's exit code and all that it would print, with white space collapsed.
func judgeFiles(t *testing.T, before, after, pattern string, overrides ...verdict.Override) (int, string) {
	t.Helper()
	filter, err := benchfile.ParsePattern(cmp.Or(pattern, "."))
	if err != nil {
		t.Fatal(err)
	}
	var output string
	c, err := verdict.FromFiles(parseFile(t, "old", before), parseFile(t, "new", after), filter)
	if err == nil {
		c.Threshold = 0.02
		c.Overrides = overrides
		c = judge.Comparison(*c)
		output = render.Comparison{Comparison: c}.Text(ui.Style{})
		err = judge.Outcome(c)
	}
	return exit.Code(err), strings.Join(strings.Fields(fmt.Sprint(output, err)), " ")
}

func TestSavedRuns(t *testing.T) {
	fast, slow := resultLines("Sum-4", 10, 100), resultLines("Sum-4", 10, 200)
	other := resultLines("Other-4", 10, 100)
	for name, test := range map[string]struct {
		old, new, pattern string
		code              int
		want              string // part of the output
	}{
		"a row for each package": {
			old:  "pkg: ex/a\n" + fast + "pkg: ex/b\n" + fast,
			new:  "pkg: ex/a\n" + slow + "pkg: ex/b\n" + fast,
			code: 1,
			want: "1 slower, 1 same",
		},
		"the new run is cut off in a line": {
			old:  fast + other + "PASS\n",
			new:  fast + "BenchmarkOther-4\t",
			code: 2,
			want: "new:11: the run was cut off, with no PASS and no result for Other-4",
		},
		"the new run is cut off between lines": {
			old:  fast + other + "PASS\n",
			new:  fast,
			code: 2,
			want: "Not compared: Other-4: new lacks it",
		},
		"the old run is cut off": {old: fast, new: fast + other + "PASS\n", code: 2, want: "old:10: the run was cut"},
		"a run is cut off in its figures, and no file has a status line": {
			old:  fast + other,
			new:  fast + "BenchmarkSum-4\t1000\t100 ns/o",
			code: 2,
			want: "new:11: the run was cut off",
		},
		"both runs are cut off at one row": {
			old:  fast + "BenchmarkOther-4\t",
			new:  fast + "BenchmarkOther-4\t  10",
			code: 2,
			want: "no result for Other-4",
		},
		"an earlier package is cut off": {
			old:  "pkg: ex/a\n" + fast + other + "PASS\npkg: ex/b\n" + fast + "PASS\n",
			new:  "pkg: ex/a\n" + fast + "pkg: ex/b\n" + fast + "PASS\n",
			code: 2,
			want: "new:11: the run was cut off",
		},
		"only rows that are not wanted are cut off": {
			old: fast + other + "PASS\n", new: fast + "BenchmarkOther-4\t", pattern: "Sum", want: "1 same",
		},
		"an excerpt has every row":   {old: fast + "PASS\n", new: fast, want: "1 same"},
		"a finished run lacks a row": {old: fast + other + "PASS\n", new: fast + "PASS", want: "1 removed"},
		"no file has a status line":  {old: fast + other, new: fast, want: "1 removed"},
		"one file has allocations": {
			old: strings.ReplaceAll(fast, "\n", "\t1 allocs/op\n"), new: fast, want: "use -benchmem for both",
		},
		"a row for each setting": {
			old:  "goarch: a\n" + fast + "goarch: b\n" + slow,
			new:  "goarch: a\n" + slow + "goarch: b\n" + fast,
			code: 1,
			want: "Sum-4 goarch=b 202 ns 101 ns",
		},
		"a setting that differs only between the sides": {
			old:  "commit: 1\n" + fast,
			new:  "commit: 2\n" + slow,
			code: 1,
			want: "1 slower",
		},
		"settings that never match": {
			old:  "seed: 1\n" + fast + "seed: 2\n" + fast,
			new:  "seed: 3\n" + slow,
			code: 2,
			want: "one has Sum-4 seed=1, and the other Sum-4 seed=3",
		},
		"benchmark output under -v": {
			old:  withPrintedLines("BenchmarkSum\n", 2, 100),
			new:  withPrintedLines("BenchmarkSum\n", 2, 300),
			code: 1,
			want: "Regression: 1 slower.",
		},
		"benchmark output between results": {
			old:  withPrintedLines("", 10, 100),
			new:  withPrintedLines("", 10, 300),
			code: 1,
			want: "treated as benchmark output",
		},
		"a setting after a -v run": {
			old:  "BenchmarkSum\n" + fast + "PASS\nmode: b\n" + fast,
			new:  "BenchmarkSum\n" + fast + "PASS\nmode: b\n" + slow,
			code: 1,
			want: "1 slower, 1 same",
		},
		"no header": {
			old:  fast,
			new:  "pkg: ex/a\n" + slow,
			code: 1,
			want: "1 slower",
		},
		"no header, two packages": {
			old:  fast,
			new:  "pkg: ex/a\n" + slow + "pkg: ex/b\n" + fast,
			code: 2,
			want: "old: it names no package for Sum-4, which the other file has in ex/a, ex/b",
		},
		"other GOMAXPROCS": {
			old:  fast,
			new:  resultLines("Sum-8", 10, 200),
			code: 1,
			want: "names end in -4 and in -8",
		},
		"GOMAXPROCS 1": {
			old:  resultLines("Sum/n-16", 10, 100),
			new:  resultLines("Sum/n-16-8", 10, 200),
			code: 1,
			want: "names end in nothing and in -8",
		},
		"another module path": {
			old:  "pkg: m/a\n" + fast + "pkg: m/b\n" + fast,
			new:  "pkg: m/v2/a\n" + slow + "pkg: m/v2/b\n" + fast,
			code: 1,
			want: "different module paths: m and m/v2",
		},
		"a pattern as in go test": {
			old:     fast + resultLines("Summary-4", 10, 1),
			new:     slow + resultLines("Summary-4", 10, 1),
			pattern: "Sum$",
			code:    1,
			want:    "Regression: 1 slower.",
		},
		"MB/s": {
			old:  fast,
			new:  slow,
			code: 1,
			want: "MB/s 10 5 -50.0% worse",
		},
		"unchanged units": {
			old:  fast,
			new:  fast,
			code: 0,
			want: "No change was found in MB/s",
		},
		"a failed run": {
			old:  fast,
			new:  slow + "panic: x\n",
			code: 2,
			want: "A run failed: 1 slower",
		},
		"7 rows of 5": {
			old:  manyRows(7, 5, 100),
			new:  manyRows(7, 5, 1000),
			code: 1,
			want: "7 slower",
		},
		"42 rows of 6": {
			old:  manyRows(42, 6, 100),
			new:  manyRows(42, 6, 1000),
			code: 1,
			want: "42 slower",
		},
		"one sample": {
			old:  resultLines("A", 1, 100),
			new:  resultLines("A", 1, 10000),
			code: 2,
			want: "-count 4 or more",
		},
		"two very noisy samples": {
			old:  resultLines("A", 1, 100) + resultLines("A", 1, 400),
			new:  resultLines("A", 2, 200),
			code: 2,
			want: "-count 4 or more",
		},
		"no times": {
			old:  "BenchmarkA 1 5 hits\n",
			new:  "BenchmarkA 1 5 hits\n",
			code: 2,
			want: "Nothing was compared",
		},
		"many samples": {
			old:  resultLines("A", 4000, 100),
			new:  resultLines("A", 4000, 110),
			code: 1,
			want: "+10.0%",
		},
	} {
		code, output := judgeFiles(t, test.old, test.new, test.pattern)
		if code != test.code || !strings.Contains(output, test.want) {
			t.Errorf("%s: want exit %d and %q, got %d: %s", name, test.code, test.want, code, output)
		}
	}
}

func TestUnitsAndThresholds(t *testing.T) {
	// withUnits returns ten results, each with the extra units that format gives for its time.
	withUnits := func(name string, ns float64, format func(ns float64) string) (text string) {
		for i := range 10 {
			ns := ns * (1 + float64(i)/500)
			text += fmt.Sprintf("Benchmark%s\t1000\t%.4g ns/op\t%s\n", name, ns, format(ns))
		}
		return text
	}
	memory := func(bytes, allocs int) string {
		return withUnits("A", 100, func(float64) string { return fmt.Sprintf("%d B/op\t%d allocs/op", bytes, allocs) })
	}
	rate := func(ns, bytes float64) string {
		return withUnits("A", ns, func(ns float64) string {
			return fmt.Sprintf("%.2f MB/s\t%.4g ns/case", 1000*bytes/ns, ns/7)
		})
	}
	twoRows := func(a, b float64) string {
		return "pkg: m/json\n" + resultLines("A/size=1", 10, a) + resultLines("B", 10, b)
	}
	type overrides = []verdict.Override
	for name, test := range map[string]struct {
		old, new  string
		overrides overrides
		code      int
		want      string // part of the output
		notWant   string // if set, not part of the output
	}{
		"bytes are not allocations": {
			old:     memory(64, 1),
			new:     memory(128, 1),
			code:    1,
			want:    "1 with more bytes",
			notWant: "llocations",
		},
		"a negligible fall": {
			old:     memory(64, 784488),
			new:     memory(64, 784465),
			code:    0,
			notWant: "better",
		},
		"a fall": {
			old:     memory(64, 10),
			new:     memory(64, 9),
			code:    0,
			want:    "allocs/op 10 9 -10.0% better",
			notWant: "B/op",
		},
		"units that restate the time": {
			old:     rate(100, 5),
			new:     rate(200, 5),
			code:    1,
			want:    "+100.0%",
			notWant: "MB/s",
		},
		"a rate whose bytes per op changed": {
			old:     rate(100, 5),
			new:     rate(200, 8),
			code:    1,
			want:    "-20.0% worse",
			notWant: "ns/case",
		},
		"the geometric mean": {
			old:  twoRows(100, 400),
			new:  twoRows(400, 400),
			code: 1,
			want: "geomean 202 ns 404 ns +100.0%",
		},
		"an override for the row": {
			old:       twoRows(100, 100),
			new:       twoRows(110, 100),
			overrides: overrides{{For: "A/size=1", Threshold: new(0.2)}},
			code:      0,
			want:      "20% for A/size=1",
			notWant:   "slower",
		},
		"an override for another row": {
			old:       twoRows(100, 100),
			new:       twoRows(110, 100),
			overrides: overrides{{For: "B", Threshold: new(0.2)}},
			code:      1,
			notWant:   "No row",
		},
		"the row's threshold off": {
			old:       twoRows(100, 100),
			new:       twoRows(900, 100),
			overrides: overrides{{For: "json.A"}},
			code:      0,
			want:      "slower, exempt",
			notWant:   "No row",
		},
		"the last override wins": {
			old:       twoRows(100, 100),
			new:       twoRows(900, 100),
			overrides: overrides{{For: "^A"}, {For: "A$/1", Threshold: new(0.5)}},
			code:      1,
			notWant:   "exempt",
		},
		"an override that matches only the package": {
			old:       twoRows(100, 100),
			new:       twoRows(900, 100),
			overrides: overrides{{For: "js"}},
			code:      1,
			want:      "No row matches --threshold-for js",
			notWant:   "exempt",
		},
		"an override for B/op": {
			old:       memory(100, 1),
			new:       memory(120, 1),
			overrides: overrides{{For: "B/op", Threshold: new(0.25)}},
			code:      0,
			want:      "B/op 100 120 +20.0% worse",
			notWant:   "No row",
		},
		"the B/op threshold off": {
			old:       memory(0, 1),
			new:       memory(900, 2),
			overrides: overrides{{For: "B/op"}},
			code:      1,
			want:      "more allocations",
		},
		"both memory thresholds off": {
			old:       memory(0, 0),
			new:       memory(900, 2),
			overrides: overrides{{For: "B/op"}, {For: "allocs/op"}},
			code:      0,
			notWant:   "more",
		},
	} {
		code, output := judgeFiles(t, test.old, test.new, "", test.overrides...)
		unwanted := test.notWant != "" && strings.Contains(output, test.notWant)
		if code != test.code || !strings.Contains(output, test.want) || unwanted {
			t.Errorf("%s: want exit %d and %q without %q, got %d: %s",
				name, test.code, test.want, test.notWant, code, output)
		}
	}
}
