package compare

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/gate/verdict"
)

func TestWhatIsGivenUpForTheBudget(t *testing.T) {
	const quick, slow = "BenchmarkA 1 1000 ns/op\nBenchmarkB 1 1000 ns/op\n", "BenchmarkC 1 9e9 ns/op\n"
	for _, test := range []struct {
		before, after string
		budget        time.Duration
		want          string
	}{
		{quick + slow, quick + slow, time.Hour, `^3 rows, C is ""`},
		{quick + slow, quick + slow, time.Minute, `^2 rows, C is "not compared"`},
		{quick + "BenchmarkC 1 1000 ns/op\n", quick + slow, time.Minute, "too small for BenchmarkC, which took 9s an op against 1µs"},
		{quick + slow, quick + slow, time.Millisecond, "too small for a verdict on 2 rows"},
	} {
		before, _ := benchfile.Read(strings.NewReader(test.before), "old")
		after, _ := benchfile.Read(strings.NewReader(test.after), "new")
		s := &session{Options: Options{Budget: test.budget, Benchtime: 10 * time.Millisecond}, start: time.Now(), result: new(verdict.Comparison)}
		var rows []*row
		for i, m := range verdict.MatchUp(before, after) {
			rows, s.result.Rows = append(rows, newRow(m, i, s.Benchtime)), append(s.result.Rows, m.Row)
		}
		kept, err := s.affordable(rows, 0, 10)
		if got := fmt.Sprintf("%d rows, C is %q, %v", len(kept), s.result.Rows[2].Verdict, err); !regexp.MustCompile(test.want).MatchString(got) {
			t.Errorf("got %s, want %s", got, test.want)
		}
	}
}
