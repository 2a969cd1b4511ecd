package manual

import (
	"flag"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/report"
	"github.com/boardbench/boardbench/internal/suite/rank"
	"github.com/boardbench/boardbench/internal/sys/atomicfile"
	"github.com/boardbench/boardbench/internal/testenv"
)

var update = flag.Bool("update", false, "rewrite the figures from results/")

func pages(t *testing.T) []string {
	paths, err := filepath.Glob(filepath.Join(testenv.Root(t), "docs", "*.md"))
	if err != nil {
		t.Fatal(err)
	}
	return append(paths, filepath.Join(testenv.Root(t), "README.md"))
}

var figureBlock = regexp.MustCompile(`(?s)<!-- figures: (\w+) -->\n.*?<!-- end -->`)

func TestFigures(t *testing.T) {
	r := recorded{t}
	unused := map[string]func() string{
		"headline": r.headline, "times": r.times, "instructions": r.instructions, "hits": r.hits,
		"profile": r.profile, "process": r.process, "pgo": r.pgo,
		"calibration": r.calibration, "suite": r.suite, "why": r.why, "bisect": r.bisect,
	}
	for _, path := range pages(t) {
		text := testenv.Read(t, path)
		want := figureBlock.ReplaceAllStringFunc(text, func(block string) string {
			name := figureBlock.FindStringSubmatch(block)[1]
			if unused[name] == nil {
				t.Fatalf("%s: the figures %q are unknown, or stand twice", path, name)
			}
			defer delete(unused, name)
			return fmt.Sprintf("<!-- figures: %s -->\n%s<!-- end -->", name, unused[name]())
		})
		if *update {
			if err := atomicfile.Write(path, []byte(want)); err != nil {
				t.Fatal(err)
			}
		} else if text != want {
			t.Errorf("%s differs from results/: run go test ./internal/testenv/manual -run TestFigures -update", path)
		}
	}
	for name := range unused {
		t.Errorf("no page shows the figures %q", name)
	}
}

func TestTheReportIsOfTheRecordedData(t *testing.T) {
	r, fresh := recorded{t}, t.TempDir()
	var impls []string
	for _, samples := range benchfile.GroupBy(r.read("latency.txt"), rank.LabelOf) {
		impls = append(impls, rank.LabelOf(samples[0]))
	}
	if err := report.Write([]string{r.path("run.txt"), r.path("latency.txt"), r.path("scaling.txt"), r.path("process.txt")}, fresh, impls); err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob(filepath.Join(fresh, "*"))
	for _, file := range files {
		if kept := r.path("report/" + filepath.Base(file)); testenv.Read(t, kept) != testenv.Read(t, file) {
			t.Errorf("%s is not what boardbench report makes of results/", kept)
		}
	}
}

// recorded makes figures from results/.
type recorded struct{ *testing.T }

func (r recorded) path(name string) string { return filepath.Join(testenv.Root(r), "results", name) }

func (r recorded) read(name string) []*benchfmt.Result {
	results, err := benchfile.ReadFile(r.path(name))
	if err != nil {
		r.Fatal(err)
	}
	return results
}

func (r recorded) rankings() []rank.Ranking { return rank.Rank(r.read("run.txt"), "structs") }

func entry(ranking rank.Ranking, label string) rank.Entry {
	if i := slices.IndexFunc(ranking.Entries, func(e rank.Entry) bool { return e.Label() == label }); i >= 0 {
		return ranking.Entries[i]
	}
	return rank.Entry{}
}

func times(slow, fast float64) string {
	if slow == 0 || fast == 0 {
		return "-" // recorded without a C compiler, say
	}
	return ui.Number(slow/fast) + "×"
}

func (r recorded) headline() string {
	t := ui.NewTable("workload", "hybrid, time per case>", "vs plain C>", "vs structs>")
	for _, ranking := range r.rankings() {
		ns := entry(ranking, "hybrid").Time.Median
		t.Add(ranking.Title(), ui.Time(ns), times(entry(ranking, "c").Time.Median, ns), times(entry(ranking, "structs").Time.Median, ns))
	}
	first := r.read("run.txt")[0]
	return t.Markdown() + fmt.Sprintf("\nMedians of %d interleaved rounds on one thread of a shared %s machine, %s.\n",
		r.rankings()[0].Entries[0].Samples, first.GetConfig("cpu"), first.GetConfig("go"))
}

// grid has a row for each workload, and a column for each label.
func (r recorded) grid(labels []string, cell func(ranking rank.Ranking, label string) string) string {
	headings := []string{"workload"}
	for _, label := range labels {
		headings = append(headings, label+">")
	}
	t := ui.NewTable(headings...)
	for _, ranking := range r.rankings() {
		cells := []string{ranking.Title()}
		for _, label := range labels {
			cells = append(cells, cell(ranking, label))
		}
		t.Add(cells...)
	}
	return t.Markdown()
}

var theSix = []string{"structs", "arena", "bitpack", "memo", "avx2", "hybrid"}

func (r recorded) times() string {
	return r.grid(append([]string{"c"}, theSix...), func(ranking rank.Ranking, label string) string { return ui.Time(entry(ranking, label).Time.Median) })
}

func (r recorded) pgo() string {
	return r.grid(theSix, func(ranking rank.Ranking, label string) string {
		return times(entry(ranking, label).Time.Median, entry(ranking, label+"+pgo").Time.Median)
	})
}

func (r recorded) hits() string {
	return r.grid([]string{"look-ups that hit", "speed vs bitpack"}, func(ranking rank.Ranking, label string) string {
		memo := entry(ranking, "memo")
		if label == "look-ups that hit" {
			return fmt.Sprintf("%.3f%%", 100**memo.HitRate)
		}
		return times(entry(ranking, "bitpack").Time.Median, memo.Time.Median)
	})
}

func (r recorded) instructions() string {
	if testenv.Read(r, r.path("instructions.txt")) == "" {
		return "The run was recorded without valgrind.\n"
	}
	const movesInATurn = 10 // of the workload long
	t, rankings := ui.NewTable("workload", "impl", "instructions>", "per", "instructions/ns>"), r.rankings()
	for _, result := range r.read("instructions.txt") {
		ranking := rankings[slices.IndexFunc(rankings, func(r rank.Ranking) bool { return r.Workload == benchfile.Part(result.Name, "workload") })]
		count, _ := benchfile.Value(result, "instructions/case")
		steps, unit := ranking.Work, "state"
		if ranking.Puzzle == "stacks" {
			steps, unit = ranking.Work*movesInATurn, "move"
		}
		t.Add(ranking.Title(), rank.LabelOf(result), ui.Number(count/steps), unit, fmt.Sprintf("%.1f", count/entry(ranking, rank.LabelOf(result)).Time.Median))
	}
	return t.Markdown()
}

func (r recorded) profile() string {
	return "```text\n" + regexp.MustCompile(`(?s)shark/live: where.*?\n\n`).FindString(testenv.Read(r, r.path("profile.txt"))+"\n") + "```\n"
}

func (r recorded) process() string {
	median := func(results []*benchfmt.Result, unit, key, value string) float64 {
		s, _ := benchfile.Summarize(slices.DeleteFunc(slices.Clone(results), func(r *benchfmt.Result) bool { return benchfile.Part(r.Name, key) != value }), unit)
		return s.Median
	}
	t := ui.NewTable("input", "solve, whole process>", "vs plain C's>", "library, 2 threads vs 1>")
	for _, group := range benchfile.GroupBy(r.read("process.txt"), rank.PuzzleOf) {
		name, puzzle := group[0].Name, rank.PuzzleOf(group[0])
		scaling := slices.DeleteFunc(r.read("scaling.txt"), func(r *benchfmt.Result) bool { return rank.PuzzleOf(r) != puzzle })
		ours := median(group, "ns/op", "impl", "hybrid")
		t.Add(fmt.Sprintf("%s cases of %s/%s", benchfile.Part(name, "cases"), puzzle, benchfile.Part(name, "workload")), ui.Time(ours),
			times(median(group, "ns/op", "impl", "c"), ours), times(median(scaling, "ns/case", "threads", "1"), median(scaling, "ns/case", "threads", "2")))
	}
	return t.Markdown()
}
