package runner

import (
	"fmt"
	"strings"
	"testing"
)

func read(output string) *transcript {
	t := newTranscript([]string{"BenchmarkA", "BenchmarkC/y"}, func() {})
	for ; output != ""; output = output[min(len(output), 999):] {
		_, _ = t.Write([]byte(output[:min(len(output), 999)]))
	}
	t.finish()
	return t
}

func TestResultsAreFoundWhateverIsPrinted(t *testing.T) {
	const name, values = "BenchmarkA/x-2   \t", "     100\t  12.5 ns/op\t NaN ratio\t  8 B/op\t  1 allocs/op\n"
	long := strings.Repeat("chatter ", 10_000)
	for about, output := range map[string]string{
		"nothing":           name + values,
		"before the name":   "Benchmarking..." + name + values,
		"its own name":      "BenchmarkA/x" + name + values,
		"between":           name + "one\ntwo: 3\nFAIL\npanic: no\nBenchmark 7" + values,
		"long lines":        long + name + long + values,
		"another's results": "BenchmarkB-2\t" + values + name + values,
	} {
		got := read(output)
		got.report.Results[0].Took = 0
		if want := "[{BenchmarkA/x-2 100 map[B/op:8 allocs/op:1 ns/op:12.5 ratio:NaN] 0s}]"; fmt.Sprint(got.report.Results) != want || got.failed != "" {
			t.Errorf("%s: got %v, failed %q", about, got.report.Results, got.failed)
		}
	}
}

func TestTheFirstFailureIsKept(t *testing.T) {
	got := read("noise\nBenchmarkA/x-2 \t--- FAIL: BenchmarkA/x-2\n    a_test.go:3: the cause\nBenchmarkA/y-2\t 1\t 1 ns/op\t 0 B/op\t 0 allocs/op\n--- FAIL: BenchmarkA\n")
	if got.failed != "BenchmarkA/x-2" || !strings.HasPrefix(got.lastWords(), "--- FAIL: BenchmarkA/x-2\n    a_test.go:3: the cause") {
		t.Errorf("%s failed with %q", got.failed, got.lastWords())
	}
	if got := read(strings.Repeat("noise\n", 1e5) + "panic: boom\n" + strings.Repeat("frame\n", 1e5)).lastWords(); !strings.HasPrefix(got, "panic: boom\n") || len(got) > 2*maxLine {
		t.Errorf("got %d bytes: %.40q", len(got), got)
	}
}
