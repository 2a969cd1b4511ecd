package runner

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

// parse writes output to a transcript, in chunks that split its lines.
func parse(output string) *transcript {
	t := newTranscript([]string{"BenchmarkA", "BenchmarkC/y"}, time.Now, func() {})
	for chunk := range slices.Chunk([]byte(output), 999) {
		_, _ = t.Write(chunk)
	}
	t.endLine()
	return t
}

func TestResultsAreFoundAmongOtherOutput(t *testing.T) {
	const (
		name   = "BenchmarkA/x-2   \t"
		values = "     100\t  12.5 ns/op\t NaN ratio\t  8 B/op\t  1 allocs/op\n"
		want   = "[{BenchmarkA/x-2 100 map[B/op:8 allocs/op:1 ns/op:12.5 ratio:NaN] 0s}]"
	)
	long := strings.Repeat("chatter ", 10_000)
	for about, output := range map[string]string{
		"nothing":           name + values,
		"before the name":   "Benchmarking..." + name + values,
		"its own name":      "BenchmarkA/x" + name + values,
		"between":           name + "one\ntwo: 3\nFAIL\npanic: no\nBenchmark 7" + values,
		"long lines":        long + name + long + values,
		"another's results": "BenchmarkB-2\t" + values + name + values,
	} {
		got := parse(output)
		got.report.Results[0].Took = 0
		if fmt.Sprint(got.report.Results) != want || got.firstFailed != "" {
			t.Errorf("%s: got %v, failed %q", about, got.report.Results, got.firstFailed)
		}
	}
}

func TestFirstFailureIsKept(t *testing.T) {
	const failure = "--- FAIL: BenchmarkA/x-2\n    a_test.go:3: the cause\n"
	got := parse("noise\n" +
		"BenchmarkA/x-2 \t" + failure +
		"BenchmarkA/y-2\t 1\t 1 ns/op\t 0 B/op\t 0 allocs/op\n" +
		"--- FAIL: BenchmarkA\n")
	if got.firstFailed != "BenchmarkA/x-2" || !strings.HasPrefix(got.errorOutput(), failure) {
		t.Errorf("%s failed with %q", got.firstFailed, got.errorOutput())
	}
}

func TestStartOfALongCrashIsKept(t *testing.T) {
	output := strings.Repeat("noise\n", 1e5) + "panic: boom\n" + strings.Repeat("frame\n", 1e6)
	got := parse(output).errorOutput()
	if !strings.HasPrefix(got, "panic: boom\n") || len(got) > 2*maxCause {
		t.Errorf("got %d bytes: %.40q", len(got), got)
	}
}

func TestFiguresKeepTheirUnits(t *testing.T) {
	const memory = "\t 0 B/op\t 0 allocs/op\n"
	got := parse("BenchmarkA \t 1\t 0 ns/op\t 2.5 MB/s\t NaN ns/key\t -Inf gain" + memory +
		"BenchmarkA \t" + strings.Repeat("9", 30) + "\t 0.1000 ns/op" + memory).report.Results
	want := []string{
		"map[B/op:0 MB/s:2.5 allocs/op:0 gain:-Inf ns/key:NaN ns/op:0]",
		"map[B/op:0 allocs/op:0 ns/op:0.1]",
	}
	if !slices.EqualFunc(got, want, func(r Result, values string) bool { return fmt.Sprint(r.Values) == values }) {
		t.Errorf("got %v", got)
	}
}
