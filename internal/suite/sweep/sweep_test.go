package sweep

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/impl/all"
	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/suite"
)

// Implementations b and c swap places by only 1%, which is not a crossover.
func TestCrossoversSpanTies(t *testing.T) {
	var text strings.Builder
	for size, times := range map[int][3]float64{
		1: {300, 100, 101},
		2: {150, 100, 99},
		4: {100.5, 100, 101},
		8: {50, 100, 99},
	} {
		for i, ns := range times {
			line := fmt.Sprintf("BenchmarkSharkBatch/workload=w/batch=%d/impl=%c 1 %g ns/case\n", size, 'a'+i, ns)
			text.WriteString(strings.Repeat(line, 6))
		}
	}
	file, err := benchfile.Read(strings.NewReader(text.String()), "f")
	if err != nil {
		t.Fatal(err)
	}
	got := Named("batch").Curves(file.Results, "a")[0].Crossovers
	if want := []Crossover{{"a", "b", 2, 8}, {"a", "c", 2, 8}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestGamesMatchSizeInRowName(t *testing.T) {
	rows, err := suite.Selection{Impls: []string{"memo"}}.Rows(all.Implementations())
	if err != nil {
		t.Fatal(err)
	}
	for field, key := range []string{"size", "pieces"} {
		varied, err := Named(key).Vary(rows, false)
		if err != nil {
			t.Fatal(err)
		}
		row := varied[1]
		if want := "/" + key + "=6/"; !strings.Contains(row.Benchmark(), want) {
			t.Fatalf("%s does not contain %s", row.Benchmark(), want)
		}
		set := row.Workload.Load()
		for i := range set.Answers {
			if got := strings.Fields(set.Text(i))[field]; got != "6" {
				t.Fatalf("%s has a game with %s=%s", row, key, got)
			}
		}
	}
}
