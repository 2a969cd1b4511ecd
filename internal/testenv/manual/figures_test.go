package manual

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/impl/all"
	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/report"
	"github.com/boardbench/boardbench/internal/suite/rank"
	"github.com/boardbench/boardbench/internal/suite/steps"
	"github.com/boardbench/boardbench/internal/sys/atomicfile"
	"github.com/boardbench/boardbench/internal/testenv"
)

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
		"headline": r.headline, "times": r.times, "steps": r.steps, "counts": r.counts, "neon": r.neon, "hits": r.hits,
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
		if *testenv.Update {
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
	r := recorded{t}
	var impls []string
	for _, im := range all.Implementations() {
		impls = append(impls, im.Name)
	}
	runs := []*benchfile.File{r.file("run.txt"), r.file("steps.txt"), r.file("latency.txt"), r.file("scaling.txt"), r.file("process.txt")}
	files, err := report.Make(runs, r.path("report"), impls)
	if err == nil && *testenv.Update {
		err = cmp.Or(os.RemoveAll(r.path("report")), atomicfile.WriteAll(files...))
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		if testenv.Read(t, file.Path) != string(file.Data) {
			t.Errorf("%s is not what boardbench report makes of results/", file.Path)
		}
	}
}

// recorded makes figures from results/.
type recorded struct{ *testing.T }

func (r recorded) path(name string) string { return filepath.Join(testenv.Root(r), "results", name) }

func (r recorded) read(name string) []*benchfmt.Result { return r.file(name).Results }

func (r recorded) file(name string) *benchfile.File {
	file, err := benchfile.ReadFile(r.path(name), nil)
	if err != nil {
		r.Fatal(err)
	}
	return file
}

func (r recorded) rankings() []rank.Ranking { return rank.Rank(r.read("run.txt"), "structs") }

func (r recorded) ladder(title string) steps.Ladder {
	ladders := steps.Ladders(r.read("steps.txt"))
	return ladders[slices.IndexFunc(ladders, func(l steps.Ladder) bool { return l.Title() == title })]
}

// ratio formats a ratio, with its interval if that reaches more than 10% from it.
func ratio(s benchfile.Summary) string {
	if i := s.Interval; i != nil && max(i.High/s.Median, s.Median/i.Low) > 1.1 {
		return fmt.Sprintf("%s× (%s)", ui.Number(s.Median), s.Range())
	}
	return ui.Number(s.Median) + "×"
}

// over is how many times faster one entry is than another.
func over(ranking rank.Ranking, fast, slow string) string {
	if ranking.Entry(fast) == nil || ranking.Entry(slow) == nil {
		return "-" // recorded without a C compiler, say
	}
	return ratio(ranking.Entry(fast).Over(*ranking.Entry(slow)))
}

func (r recorded) headline() string {
	table := r.grid(append(r.impls(), "algorithm", "layout"), func(ranking rank.Ranking, label string) string {
		algorithm := r.ladder(ranking.Title()).ShortcutGain()
		switch {
		case label == "algorithm":
			return ui.Number(algorithm) + "×"
		case label == "layout" && ranking.Entry(rank.PlainC) != nil:
			return ui.Number(ranking.Entry("hybrid").Over(*ranking.Entry(rank.PlainC)).Median/algorithm) + "×"
		}
		return over(ranking, label, rank.PlainC)
	})
	first := r.read("run.txt")[0]
	return table + fmt.Sprintf("\nMedians of %d interleaved rounds on one thread of a shared %s machine, %s. Wide 95%% intervals are in brackets.\n",
		r.rankings()[0].Entries[0].Samples, first.GetConfig("cpu"), first.GetConfig("go"))
}

// impls returns those that ran on the recording machine.
func (r recorded) impls() (names []string) {
	for _, im := range all.Implementations() {
		if r.rankings()[0].Entry(im.Name) != nil {
			names = append(names, im.Name)
		}
	}
	return names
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

func (r recorded) times() string {
	return r.grid(append([]string{rank.PlainC}, r.impls()...), func(ranking rank.Ranking, label string) string {
		if ranking.Entry(label) == nil {
			return "-"
		}
		return ui.Time(ranking.Entry(label).Time.Median)
	})
}

func (r recorded) pgo() string {
	var gains []float64
	beyondDoubt := 0
	for _, ranking := range r.rankings() {
		for _, name := range r.impls() {
			gain := ranking.Entry(name + "+pgo").Over(*ranking.Entry(name))
			if gains = append(gains, gain.Median); gain.Interval.Low > 1 || gain.Interval.High < 1 {
				beyondDoubt++
			}
		}
	}
	return fmt.Sprintf("It runs at %.2f to %.2f times the plain build's speed, and the interval leaves out 1 in %d of %d rows.\n", slices.Min(gains), slices.Max(gains), beyondDoubt, len(gains))
}

func (r recorded) hits() string {
	return r.grid([]string{"look-ups that hit", "speed vs bitpack"}, func(ranking rank.Ranking, label string) string {
		if label == "look-ups that hit" {
			return fmt.Sprintf("%.3f%%", 100**ranking.Entry("memo").HitRate)
		}
		return over(ranking, "memo", "bitpack")
	})
}

func (r recorded) steps() (text string) {
	for _, title := range []string{"shark/live", "stacks/mixed"} {
		t := ui.NewTable(title, "idea", "gain>", "allocations>")
		for _, s := range r.ladder(title).Steps {
			gain := ""
			if s.Gain != nil {
				gain = ratio(*s.Gain)
			}
			if s.Branch {
				s.Name = "↳ " + s.Name
			}
			t.Add(s.Name, s.Idea, gain, rank.Amount(s.Allocs))
		}
		text += "\n" + t.Markdown()
	}
	return text[1:]
}

func (r recorded) counts() string {
	t, source := ui.NewTable("workload", "step", "instructions>", "mispredicts>", "instructions/ns>"), "The run was recorded without counts."
	for _, l := range []steps.Ladder{r.ladder("shark/live"), r.ladder("stacks/long")} {
		for _, s := range l.Steps {
			if s.Counts != nil && !slices.Contains([]string{"bytes", "memo", "border", "cycles", "handover", "grouping"}, s.Name) {
				t.Add(l.Title(), s.Name, ui.Number(s.Counts.Instructions), ui.Number(s.Counts.Mispredicts), fmt.Sprintf("%.1f", s.Counts.Instructions/s.Time.Median))
				source = s.Counts.Source()
			}
		}
	}
	return t.Markdown() + "\n" + source + "\n"
}

func (r recorded) neon() string {
	t := ui.NewTable("workload", "bitpack, instructions a case>", "neon>", "share>")
	for _, pair := range benchfile.GroupBy(r.read("neon.txt"), ".name,/workload") {
		if counts := benchfile.Values(pair, "instructions/case"); len(counts) == 2 {
			t.Add(rank.PuzzleOf(pair[0])+"/"+benchfile.Part(pair[0].Name, "workload"), ui.Number(counts[0]), ui.Number(counts[1]), fmt.Sprintf("%.2f", counts[1]/counts[0]))
		}
	}
	return t.Markdown()
}

func (r recorded) profile() string {
	return "```text\n" + regexp.MustCompile(`(?s)shark/live: where.*?\n\n`).FindString(testenv.Read(r, r.path("profile.txt"))+"\n") + "```\n"
}

func (r recorded) process() string {
	values := func(results []*benchfmt.Result, unit, key, value string) []float64 {
		return benchfile.Values(slices.DeleteFunc(slices.Clone(results), func(r *benchfmt.Result) bool { return benchfile.Part(r.Name, key) != value }), unit)
	}
	t := ui.NewTable("input", "solve, whole process>", "library, 2 threads vs 1>")
	for _, group := range benchfile.GroupBy(r.read("process.txt"), ".name") {
		name, puzzle := group[0].Name, rank.PuzzleOf(group[0])
		scaling := slices.DeleteFunc(r.read("scaling.txt"), func(r *benchfmt.Result) bool { return rank.PuzzleOf(r) != puzzle })
		threads := benchfile.Ratio(values(scaling, "ns/case", "threads", "1"), values(scaling, "ns/case", "threads", "2"))
		t.Add(fmt.Sprintf("%s cases of %s/%s", benchfile.Part(name, "cases"), puzzle, benchfile.Part(name, "workload")),
			ui.Time(benchfile.SummaryOf(values(group, "ns/op", "impl", "hybrid")).Median), fmt.Sprintf("%s× (%s)", ui.Number(threads.Median), threads.Range()))
	}
	return t.Markdown()
}
