package rank

import (
	"slices"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/suite/resultfile"
)

func TestRecommendationsComeFromTheFigures(t *testing.T) {
	const text = `
BenchmarkShark/workload=a/impl=vector 1 10 ns/case 300000 peak-B
BenchmarkShark/workload=a/impl=mixed 1 10.8 ns/case 300000 peak-B
BenchmarkShark/workload=a/impl=table 1 50 ns/case 80000 peak-B
BenchmarkShark/workload=a/impl=plain 1 100 ns/case 900 peak-B
BenchmarkShark/workload=a/impl=growing 1 60 ns/case 900 peak-B
BenchmarkShark/workload=a/impl=c 1 1 ns/case
BenchmarkShark/workload=b/impl=vector 1 10 ns/case 300000 peak-B
BenchmarkShark/workload=b/impl=mixed 1 10 ns/case 300000 peak-B
BenchmarkShark/workload=b/impl=table 1 120 ns/case 80000 peak-B
BenchmarkShark/workload=b/impl=plain 1 100 ns/case 900 peak-B
BenchmarkShark/workload=b/impl=growing 1 60 ns/case 90000 peak-B
BenchmarkShark/workload=b/impl=c 1 1 ns/case
BenchmarkSharkSingle/workload=a/impl=vector 1 500 ns/case
BenchmarkSharkSingle/workload=a/batch=1/impl=mixed 1 90 ns/case
BenchmarkSharkSingle/workload=a/impl=plain 1 101 ns/case
BenchmarkStacks/workload=c/impl=vector 1 10 ns/case
BenchmarkStacks/workload=c/impl=plain 1 9 ns/case
`
	file, err := benchfile.Read(strings.NewReader(text), "f")
	if err != nil {
		t.Fatal(err)
	}
	// Nothing says whether "growing" has assembly.
	impls := []impl.Implementation{
		{Name: "vector", Assembly: true}, {Name: "mixed", Assembly: true}, {Name: "table"}, {Name: "plain"},
	}
	var got []string
	for _, row := range Recommend(Rank(resultfile.FoldSingles(file.Results), "plain"), impls).Table().Rows {
		got = append(got, strings.Join(row.Cells, ", "))
	}
	want := []string{
		"one case a call, mixed, -",
		"batches, vector or mixed, plain",
		"little memory, plain, -",
		"no assembly, table, plain",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestOnlyManyLinkOrdersShowASmallDifference(t *testing.T) {
	const round = "BenchmarkShark/workload=a/impl=x 1 100 ns/case\nBenchmarkShark/workload=a/impl=y 1 104 ns/case\n"
	for config, want := range map[string]string{"": "x", "link-orders: 6\n": ""} {
		file, err := benchfile.Read(strings.NewReader(config+strings.Repeat(round, 6)), "f")
		if err != nil {
			t.Fatal(err)
		}
		if got := NewRanking(file.Results, "x").Entry("y").TiedWith; got != want {
			t.Errorf("with %q, y is tied with %q", config, got)
		}
	}
}
