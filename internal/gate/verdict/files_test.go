package verdict_test

import (
	"cmp"
	"fmt"
	"math"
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

func runs(name string, count int, ns float64) (text string) {
	for i := range count {
		text += fmt.Sprintf("Benchmark%s\t1000\t%g ns/op\t%g MB/s\n", name, ns*(1+float64(i%50)/500), 1000/ns)
	}
	return text
}

// printing returns ten results, before each of which the benchmark prints one of so many values.
func printing(start string, values int, ns float64) string {
	for i, result := range slices.Collect(strings.Lines(runs("Sum-4", 10, ns))) {
		start += fmt.Sprintf("hits: %d\n%s", int(ns)+i%values, result)
	}
	return start
}

func manyRows(rows, count int, ns float64) (text string) {
	for row := range rows {
		text += runs(fmt.Sprintf("R%dx-4", row), count, ns)
	}
	return text
}

// judgeFiles returns the exit code, and all that compare would print.
func judgeFiles(t *testing.T, before, after, pattern string, overrides ...verdict.Override) (code int, output string) {
	t.Helper()
	var files []*benchfile.File
	for i, text := range []string{before, after} {
		file, err := benchfile.Read(strings.NewReader(text), []string{"old", "new"}[i])
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	only, err := benchfile.ParsePattern(cmp.Or(pattern, "."))
	if err != nil {
		t.Fatal(err)
	}
	c, err := verdict.FromFiles(files[0], files[1], only)
	if err == nil {
		c.Threshold, c.Overrides = 0.02, overrides
		c = judge.Comparison(*c)
		output, err = (render.Comparison{Comparison: c}).Text(ui.Style{}), judge.Outcome(c, math.Inf(1))
	}
	return exit.Code(err), strings.Join(strings.Fields(fmt.Sprint(output, err)), " ")
}

func TestSavedRuns(t *testing.T) {
	fast, slow := runs("Sum-4", 10, 100), runs("Sum-4", 10, 200)
	for name, test := range map[string]struct {
		old, new, pattern string
		code              int
		says              string
	}{
		"packages stay apart":       {"pkg: ex/a\n" + fast + "pkg: ex/b\n" + fast, "pkg: ex/a\n" + slow + "pkg: ex/b\n" + fast, "", 1, "1 slower, 1 same"},
		"settings stay apart":       {"goarch: a\n" + fast + "goarch: b\n" + slow, "goarch: a\n" + slow + "goarch: b\n" + fast, "", 1, "Sum-4 goarch=b 202 ns 101 ns"},
		"the commit is no setting":  {"commit: 1\n" + fast, "commit: 2\n" + slow, "", 1, "1 slower"},
		"settings that never match": {"seed: 1\n" + fast + "seed: 2\n" + fast, "seed: 3\n" + slow, "", 2, "one has Sum-4 seed=1, and the other Sum-4 seed=3"},
		"what -v let a row print":   {printing("BenchmarkSum\n", 2, 100), printing("BenchmarkSum\n", 2, 300), "", 1, "Regression: 1 slower."},
		"what runs in a row print":  {printing("", 10, 100), printing("", 10, 300), "", 1, "taken for what a benchmark printed"},
		"a setting after a -v run":  {"BenchmarkSum\n" + fast + "PASS\nmode: b\n" + fast, "BenchmarkSum\n" + fast + "PASS\nmode: b\n" + slow, "", 1, "1 slower, 1 same"},
		"no header":                 {fast, "pkg: ex/a\n" + slow, "", 1, "1 slower"},
		"no header, two packages":   {fast, "pkg: ex/a\n" + slow + "pkg: ex/b\n" + fast, "", 2, "old: it names no package for Sum-4, which the other file has in ex/a, ex/b"},
		"other GOMAXPROCS":          {fast, runs("Sum-8", 10, 200), "", 1, "names end in -4 and in -8"},
		"GOMAXPROCS 1":              {runs("Sum/n-16", 10, 100), runs("Sum/n-16-8", 10, 200), "", 1, "names end in nothing and in -8"},
		"another module path":       {"pkg: m/a\n" + fast + "pkg: m/b\n" + fast, "pkg: m/v2/a\n" + slow + "pkg: m/v2/b\n" + fast, "", 1, "different module paths: m and m/v2"},
		"a pattern as in go test":   {fast + runs("Summary-4", 10, 1), slow + runs("Summary-4", 10, 1), "Sum$", 1, "Regression: 1 slower."},
		"MB/s":                      {fast, slow, "", 1, "MB/s 10 5 -50.0% worse"},
		"units that did not move":   {fast, fast, "", 0, "No change was found in MB/s"},
		"a failed run":              {fast, slow + "panic: x\n", "", 2, "A run failed: 1 slower"},
		"7 rows of 5":               {manyRows(7, 5, 100), manyRows(7, 5, 1000), "", 1, "7 slower"},
		"42 rows of 6":              {manyRows(42, 6, 100), manyRows(42, 6, 1000), "", 1, "42 slower"},
		"one sample":                {runs("A", 1, 100), runs("A", 1, 10000), "", 2, "-count 4 or more"},
		"two wild samples":          {runs("A", 1, 100) + runs("A", 1, 400), runs("A", 2, 200), "", 2, "-count 4 or more"},
		"no times":                  {"BenchmarkA 1 5 hits\n", "BenchmarkA 1 5 hits\n", "", 2, "Nothing was compared"},
		"many samples":              {runs("A", 4000, 100), runs("A", 4000, 110), "", 1, "+10.0%"},
	} {
		if code, output := judgeFiles(t, test.old, test.new, test.pattern); code != test.code || !strings.Contains(output, test.says) {
			t.Errorf("%s: want exit %d and %q, got %d: %s", name, test.code, test.says, code, output)
		}
	}
}

func TestUnitsAndThresholds(t *testing.T) {
	// results has the units that format gives for a time.
	results := func(name string, ns float64, format func(ns float64) string) (text string) {
		for i := range 10 {
			ns := ns * (1 + float64(i)/500)
			text += fmt.Sprintf("Benchmark%s\t1000\t%.4g ns/op\t%s\n", name, ns, format(ns))
		}
		return text
	}
	memory := func(bytes, allocs int) string {
		return results("A", 100, func(float64) string { return fmt.Sprintf("%d B/op\t%d allocs/op", bytes, allocs) })
	}
	rate := func(ns, bytes float64) string {
		return results("A", ns, func(ns float64) string { return fmt.Sprintf("%.2f MB/s\t%.4g ns/case", 1000*bytes/ns, ns/7) })
	}
	two := func(a, b float64) string { return "pkg: m/json\n" + runs("A/size=1", 10, a) + runs("B", 10, b) }
	type overrides = []verdict.Override
	for name, test := range map[string]struct {
		old, new    string
		overrides   overrides
		code        int
		says, lacks string
	}{
		"bytes are not allocations": {memory(64, 1), memory(128, 1), nil, 1, "1 with more bytes", "llocations"},
		"a fall that is nothing":    {memory(64, 784488), memory(64, 784465), nil, 0, "", "better"},
		"a fall":                    {memory(64, 10), memory(64, 9), nil, 0, "allocs/op 10 9 -10.0% better", "B/op"},
		"the time once more":        {rate(100, 5), rate(200, 5), nil, 1, "+100.0%", "MB/s"},
		"a rate of other work":      {rate(100, 5), rate(200, 8), nil, 1, "-20.0% worse", "ns/case"},
		"the geometric mean":        {two(100, 400), two(400, 400), nil, 1, "geomean 202 ns 404 ns +100.0%", "\x00"},
		"a row loosened":            {two(100, 100), two(110, 100), overrides{{For: "A/size=1", Threshold: new(0.2)}}, 0, "20% for A/size=1", "slower"},
		"another row loosened":      {two(100, 100), two(110, 100), overrides{{For: "B", Threshold: new(0.2)}}, 1, "", "No row"},
		"a row off":                 {two(100, 100), two(900, 100), overrides{{For: "json.A"}}, 0, "slower, exempt", "No row"},
		"the last counts":           {two(100, 100), two(900, 100), overrides{{For: "^A"}, {For: "A$/1", Threshold: new(0.5)}}, 1, "", "exempt"},
		"no row, but a package":     {two(100, 100), two(900, 100), overrides{{For: "js"}}, 1, "No row matches --threshold-for js", "exempt"},
		"bytes loosened":            {memory(100, 1), memory(120, 1), overrides{{For: "B/op", Threshold: new(0.25)}}, 0, "B/op 100 120 +20.0% worse", "No row"},
		"bytes off":                 {memory(0, 1), memory(900, 2), overrides{{For: "B/op"}}, 1, "more allocations", "\x00"},
		"both off":                  {memory(0, 0), memory(900, 2), overrides{{For: "B/op"}, {For: "allocs/op"}}, 0, "", "more"},
	} {
		if code, output := judgeFiles(t, test.old, test.new, "", test.overrides...); code != test.code || !strings.Contains(output, test.says) || strings.Contains(output, test.lacks) {
			t.Errorf("%s: want exit %d and %q without %q, got %d: %s", name, test.code, test.says, test.lacks, code, output)
		}
	}
}
