package benchfile

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const plain = "BenchmarkA-2 \t 100\t 12.5 ns/op\t 0 B/op\ncpu: Z\nBenchmarkB/n=1-2 \t 100\t 3000 ns/op\t 8 B/op\nPASS\n"

func TestFilesAsPeopleSaveThem(t *testing.T) {
	powerShell, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(plain, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"plain":            plain,
		"CR":               strings.ReplaceAll(plain, "\n", "\r"),
		"trailing spaces":  strings.ReplaceAll(plain, "\n", "  \n"),
		"BOM":              "\ufeff" + plain,
		"UTF-16":           powerShell,
		"UTF-16 unmarked":  powerShell[2:],
		"verbose":          "=== RUN   TestA\n--- PASS: TestA (0.00s)\nBenchmarkA\n    a_test.go:9: FAILURES: none\n" + plain,
		"long line":        strings.Repeat("x", 100_000) + "\n" + plain,
		"prose":            "Benchmarking on my laptop\nBenchmark results 2026\n" + plain,
		"split by a print": strings.Replace(plain, "A-2 \t", "A-2 \thello\nagain: twice\n", 1),
		"indented":         "    " + strings.ReplaceAll(plain, "\n", "\n    "),
		"no final newline": strings.TrimSuffix(plain, "\nPASS\n"),
	} {
		results, err := Read(strings.NewReader(text), "f")
		got := ""
		for _, r := range results {
			ns, _ := Value(r, "ns/op")
			bytes, ok := Value(r, "B/op")
			got += fmt.Sprintln(r.Name, ns, bytes, ok, r.GetConfig("cpu"))
		}
		if want := "A-2 12.5 0 true \nB/n=1-2 3000 8 true Z\n"; err != nil || got != want {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestFilesThatCannotBeTrusted(t *testing.T) {
	for text, want := range map[string]string{
		"":                                  "f: no benchmark results",
		"PASS\nok  \tp\t0.1s\n":             "f: no benchmark results",
		plain + "--- FAIL: BenchmarkC\n":    "f:5: the run failed",
		plain + "FAIL\tp [build failed]\n":  "f:5: the run failed",
		"BenchmarkC-2 \tpanic: x\n" + plain: "f:1: the run failed",
		plain + "BenchmarkC 1 NaN ns/op\n":  "f:5: NaN is not a measurement",
		plain + "BenchmarkC 1 -4 ns/op\n":   "f:5: -4",
		plain + "BenchmarkC 1 1,5 ns/op\n":  "f:5: ",
		plain + "BenchmarkC-2 \t 100\t 12":  "f:5: ",
		"\x7fELF\x00":                       "f:1: this is not a text file",
	} {
		if _, err := Read(strings.NewReader(text), "f"); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
