package rank

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/bitpack"
	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/testenv"
	"github.com/boardbench/boardbench/puzzle/shark"
)

// results has six rounds, each 5% slower than the last.
func results(t *testing.T) []*benchfmt.Result {
	text := "cpu: Z\ngo: go1\n"
	for round := range 6 {
		for _, row := range []struct {
			name string
			ns   float64
			more string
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
			text += fmt.Sprintf("Benchmark%s 1 %g ns/op %g ns/case 14 states/case %s\n", row.name, 2*ns, ns, row.more)
		}
	}
	file, err := benchfile.Read(strings.NewReader(text), "f")
	if err != nil {
		t.Fatal(err)
	}
	return file.Results
}

func TestTablesMarkTiesAndNameTheirBaseline(t *testing.T) {
	run := NewRun(results(t), "structs")
	testenv.Golden(t, "run.txt", run.Text(ui.Style{}))
	testenv.Golden(t, "run.md", run.Markdown())
}

type logging struct {
	name string
	log  *string
}

func (l logging) Shark(dst []int, src []shark.Board) {
	*l.log += l.name
	bitpack.New().Shark(dst, src)
}

func TestRoundsAlternateInDirection(t *testing.T) {
	var log string
	var impls []impl.Implementation
	for _, name := range []string{"a", "b", "c"} {
		impls = append(impls, impl.Implementation{Name: name, NewShark: func() impl.SharkSolver { return logging{name, &log} }})
	}
	rows, err := suite.Selection{Workloads: []string{"uniform"}}.Rows(impls)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Measure(rows, 3, "1x", ui.Progress{}); err != nil {
		t.Fatal(err)
	}
	if want := "abc" + "abc" + "cba" + "abc"; log != want {
		t.Errorf("the order is %s, want %s: a check of the answers, and then the rounds", log, want)
	}
}
