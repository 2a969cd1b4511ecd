package benchfile

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const (
	plain = "goos: linux\npkg: ex/a\nBenchmarkA-2 \t 100\t 12.5 ns/op\t 0 B/op\nPASS\nok  \tex/a\t0.1s\n" +
		"pkg: ex/b\nmode: fast\nBenchmarktool/n=1-2 \t 100\t 3000 ns/op\t 8 B/op\nPASS\n"
	plainRead = "ex/a  A-2 12.5 ns/op 0 B/op\nex/b fast tool/n=1-2 3000 ns/op 8 B/op\n"
)

func describe(file *File) (text string) {
	for _, r := range file.Results {
		text += r.GetConfig("pkg") + " " + r.GetConfig("mode") + " " + r.Name.String()
		for _, v := range r.Values {
			text += fmt.Sprint(" ", v.Value, " ", v.Unit)
		}
		text += "\n"
	}
	return text
}

func eachLine(wrap func(number int, line string) string) func(string) string {
	return func(text string) (wrapped string) {
		for number, line := range strings.Split(strings.TrimSuffix(text, "\n"), "\n") {
			wrapped += wrap(97+number, line) + "\n"
		}
		return wrapped
	}
}

func formatted(format string) func(string) string {
	return eachLine(func(number int, line string) string {
		replacer := strings.NewReplacer("{n}", strconv.Itoa(number), "{line}", line, "{quoted}", strconv.Quote(line))
		return replacer.Replace(format)
	})
}

// inPieces is go test -json, with each line cut in three.
func inPieces(text string) (events string) {
	for line := range strings.Lines(text) {
		for _, piece := range []string{line[:len(line)/3], line[len(line)/3 : len(line)/2], line[len(line)/2:]} {
			encoded, _ := json.Marshal(event{Action: "output", Package: "p", Output: piece})
			events += string(encoded) + "\n" + `{"Action":"output","Package":"other","Output":"."}` + "\n"
		}
	}
	return events
}

var wrappings = map[string]func(string) string{
	"plain":           func(text string) string { return text },
	"CR":              strings.NewReplacer("\n", "\r").Replace,
	"expanded tabs":   strings.NewReplacer("\t", "    ").Replace,
	"no-break spaces": strings.NewReplacer("\t", "\u00a0\u00a0").Replace,
	"BOM":             func(text string) string { return "\ufeff" + text },
	"PowerShell": func(text string) string {
		encoder := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
		encoded, _ := encoder.String(strings.ReplaceAll(text, "\n", "\r\n"))
		return encoded
	},
	"indented":       formatted("    {line}  "),
	"colours":        formatted("\x1b[32;1m{line}\x1b[0m"),
	"mail":           formatted("> > {line}"),
	"diff":           formatted("-{line}"),
	"GitHub":         formatted("Benchmarks\tRun Benchmark\t2026-01-02T03:04:05.0000{n}Z {line}"),
	"Docker":         formatted("#12 {n}.25 {line}"),
	"Compose":        formatted("bench-1  | {line}"),
	"syslog":         formatted("Jan  2 03:04:{n} host runner[12]: {line}"),
	"numbered":       formatted("  {n}\t{line}"),
	"strings":        formatted("  {quoted},"),
	"logfmt":         formatted("time={n} msg={quoted} level=info"),
	"Markdown":       formatted("| `{line}`"),
	"JSON log":       formatted(`{"log":{quoted},"stream":"stdout"}`),
	"go test -json":  inPieces,
	"JSON in CI log": func(text string) string { return formatted("[{n}] {line}")(inPieces(text)) },
}

func TestWrappingChangesNothing(t *testing.T) {
	for name, wrap := range wrappings {
		for form, text := range map[string]string{
			"as it is": plain,
			"verbose": "=== RUN   TestA\n--- PASS: TestA (0.00s)\n" +
				"BenchmarkA\n    a_test.go:9: FAIL: none, panic: none\n" + plain,
			"prose":     "Benchmarking on my laptop\nBenchmark results 2026\ngo: downloading x v1\n" + plain,
			"printing":  strings.Replace(plain, "A-2 \t", "A-2 \thello\nmode: twice\n", 1),
			"dots":      strings.Replace(plain, "A-2 \t ", "A-2 \t....", 1),
			"long line": strings.Repeat("x:", 50_000) + "\n" + plain,
		} {
			file, err := Read(strings.NewReader(wrap(text)), "f")
			if err != nil {
				t.Errorf("%s, %s: %v", name, form, err)
			} else if got := describe(file); got != plainRead || file.Failure != nil || file.Warnings != nil {
				t.Errorf("%s, %s: got %q, %v, %q", name, form, got, file.Failure, file.Warnings)
			}
		}
		for _, ending := range []string{
			"--- FAIL: BenchmarkC\n",
			"FAIL\tp [build failed]\n",
			"BenchmarkC-2 \tpanic: x\n",
			"panic: x\n",
			"signal: killed\n",
		} {
			file, err := Read(strings.NewReader(wrap(plain+ending)), "f")
			if err != nil || file.Failure == nil || describe(file) != plainRead {
				t.Errorf("%s, ending in %q: got %+v, %v", name, ending, file, err)
			}
		}
	}
}

func TestAFailureWithADifferentPrefixIsFound(t *testing.T) {
	file, err := Read(strings.NewReader(formatted("{n} stdout F {line}")(plain)+"99 stderr F panic: x\n"), "f")
	if err != nil || file.Failure == nil || file.Failure.Error() != "f:10: the run failed: panic: x" {
		t.Errorf("got %+v, %v", file, err)
	}
}

func TestOnlyTheDamagedValueIsDropped(t *testing.T) {
	for _, test := range []struct{ ending, result, warning string }{
		{"BenchmarkC 1 5 ns/op NaN hits 2 B/op\n", "C 5 ns/op 2 B/op", "f:10: BenchmarkC reports NaN for hits"},
		{"BenchmarkC 1 0 ns/op +Inf MB/s\n", "C 0 ns/op", "f:10: BenchmarkC reports +Inf for MB/s"},
		{"BenchmarkC 1 5 ns/op 2 B", "C 5 ns/op", "f:10: the line of BenchmarkC is cut short"},
		{"BenchmarkC 1 5 ns/op 2", "C 5 ns/op", `f:10: the line of BenchmarkC ends in "2"`},
		{"BenchmarkC 1 5 ns/op hello there\n", "C 5 ns/op", `f:10: the line of BenchmarkC continues with "hello"`},
		{"BenchmarkC-2 \t 100\t 12", "", "f:10: BenchmarkC-2 has no complete figures"},
		{"BenchmarkC-2 \thello\nBenchmarkD 1 5 ns/op\n", "D 5 ns/op", "f:10: BenchmarkC-2 has no complete figures"},
		{"   100\t 12 ns/op\n", "", "f:10: these figures have no benchmark's name"},
	} {
		file, err := Read(strings.NewReader(plain+test.ending), "f")
		if err != nil {
			t.Errorf("%q: %v", test.ending, err)
			continue
		}
		got := strings.TrimSpace(strings.TrimPrefix(describe(file)[len(plainRead):], "ex/b fast"))
		if got != test.result || len(file.Warnings) != 1 || !strings.HasPrefix(file.Warnings[0], test.warning) {
			t.Errorf("%q: got %q and %q, want %q and %q", test.ending, got, file.Warnings, test.result, test.warning)
		}
	}
}

func TestFilesThatCannotBeUsed(t *testing.T) {
	longResult := plain + "BenchmarkC 1" + strings.Repeat(" 1 hits", 10_000)
	manyKeys := ""
	for key := range maxKeys + 1 {
		manyKeys += fmt.Sprintf("key%d: 1\n", key)
	}
	for text, want := range map[string]string{
		"":                                  "f: no benchmark results",
		"PASS\nok  \tp\t0.1s\n":             "f: no benchmark results",
		"FAIL\tp [build failed]\n":          "f:1: the run failed",
		plain + "BenchmarkC 1 NaN ns/op\n":  "f:10: NaN is not a measurement",
		plain + "BenchmarkC 1 -4 ns/op\n":   "f:10: -4 is not",
		plain + "BenchmarkC 1 1,5 ns/op\n":  "f:10: 1,5 is not",
		plain + "BenchmarkC 1 1e999 hits\n": "f:10: parsing measurement: value out of range",
		longResult:                          "f:10: the result is longer than the limit of 64 KiB",
		"\x7fELF\x00":                       "f:1: this is not a text file",
		manyKeys:                            "f:257: the file has more than the limit of 256",
		strings.Repeat("0", maxLine+1):      "f:1: the line is longer than the limit of 16 MiB",
	} {
		if _, err := Read(strings.NewReader(text), "f"); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

// Whatever is read has only finite figures, and can be grouped.
func FuzzRead(f *testing.F) {
	for _, wrap := range wrappings {
		f.Add(wrap(plain))
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := Read(strings.NewReader(text), "f")
		if err != nil {
			return
		}
		for _, r := range file.Results {
			for _, v := range r.Values {
				if math.IsNaN(v.Value) || math.IsInf(v.Value, 0) {
					t.Fatalf("%s has the figure %v", r.Name, v.Value)
				}
			}
		}
		total := 0
		for _, group := range GroupBy(file.Results, "pkg,.fullname") {
			total += len(group)
		}
		if total != len(file.Results) {
			t.Fatalf("grouping leaves %d of %d results", total, len(file.Results))
		}
	})
}
