package rank

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/testenv"
)

// results returns six rounds of samples, each 5% slower than the previous one.
func results(t *testing.T) []*benchfmt.Result {
	text := "cpu: Z\ngo: go1\n"
	for round := range 6 {
		for _, row := range []struct {
			name    string
			ns      float64
			metrics string
		}{
			{"Shark/workload=live/impl=structs", 8000, "80 allocs/case 20480 B/op"},
			{"Shark/workload=live/impl=bitpack", 700, "0 allocs/case 0 B/op"},
			{"Shark/workload=live/impl=memo", 770, "0 allocs/case 0 B/op 0.0001 hits/lookup"},
			{"Shark/workload=live/impl=avx2", 51, "0 allocs/case 0 B/op"},
			{"Shark/workload=live/impl=hybrid", 50, "0 allocs/case 0 B/op"},
			{"Stacks/workload=long/impl=arena", 60000, "0 allocs/case 0 B/op"},
			{"Stacks/workload=long/impl=bitpack", 20000, "0 allocs/case 0 B/op"},
		} {
			ns := row.ns * (1 + 0.05*float64(round))
			text += fmt.Sprintf("Benchmark%s 1 %g ns/op %g ns/case 14 states/case %s\n",
				row.name, 2*ns, ns, row.metrics)
		}
	}
	file, err := benchfile.Read(strings.NewReader(text), "f")
	if err != nil {
		t.Fatal(err)
	}
	return file.Results
}

func TestTablesMarkTiesAndNameTheirBaseline(t *testing.T) {
	run := NewRun(results(t), "structs", 0)
	testenv.Golden(t, "run.txt", run.Document().Text(ui.Style{}))
	testenv.Golden(t, "run.md", run.Document().Markdown())
}

func TestAnyRowCanBeTheBaseline(t *testing.T) {
	live := NewRun(results(t), "bitpack", 0).Rankings[0]
	for label, want := range map[string]string{"hybrid": "14.0×", "structs": "0.0875×"} {
		if got := live.Entry(label).Speedup.Times(); got != want {
			t.Errorf("speed-up of %s over bitpack: got %s, want %s", label, got, want)
		}
	}
}

// header returns the header of two rows. Every other sample of the second row is slower by the fraction noise.
func header(t *testing.T, idleShare, noise, precision float64) Header {
	const line = "BenchmarkShark/workload=w/impl=%s 1 %g ns/case %g idle-share\n"
	var text strings.Builder
	for round := range 10 {
		noisyTime := 50 * (1 + noise*float64(round%2))
		fmt.Fprintf(&text, line, "a", 100.0, idleShare)
		fmt.Fprintf(&text, line, "b", noisyTime, idleShare)
	}
	file, err := benchfile.Read(strings.NewReader(text.String()), "f")
	if err != nil {
		t.Fatal(err)
	}
	return NewRun(file.Results, "a", precision).Header
}

func TestUnstableFiguresGetOneLineOfAdvice(t *testing.T) {
	for want, h := range map[string]Header{
		"": header(t, 0.8, 0.04, 0),
		"Unstable: 2 intervals wider than ±10%. Stop other work, or add --precision 2.": header(t, 0.8, 0.3, 0),
		"Unstable: a busy SMT sibling skews these ratios. Run again later.":             header(t, 0, 0, 0),
		"Unstable: 1 interval still wider than ±1%. Raise --budget or --precision.":     header(t, 0.8, 0.04, 0.01),
	} {
		got := strings.Join(h.Warnings, "\n")
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if len([]rune(got)) > ui.Columns {
			t.Errorf("%q does not fit on one line", got)
		}
		if h.IsPrecise {
			t.Errorf("the header with warning %q is marked precise", want)
		}
	}
	if h := header(t, 0.8, 0.04, 0.03); !h.IsPrecise || !strings.Contains(h.SiblingNote(), "for 80% of the run") {
		t.Errorf("±2%% on an idle core gives %+v", h)
	}
}
