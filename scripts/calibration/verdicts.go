package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/verdict"
)

var sixRows = []string{"Sort", "Map", "Format", "Hash", "Recurse", "Allocate"}

const sixRowsModule = "scripts/testdata/calibration/."

// A trial is one change, and the percent of work that it adds to each row.
type trial struct {
	kind    string
	number  int
	dir     string
	planted func(row string) int
}

const columns = "# kind trial tool row planted-percent verdict half-of-interval"

func (l *lab) sixRows() {
	l.note(columns)
	for _, series := range []struct {
		kind                string
		trials, ofBenchstat int
	}{{"planted", 12, 3}, {"unrelated", 20, 2}, {"identical", 10, 2}} {
		for number := range series.trials {
			t := l.sixRowTrial(series.kind, number, 1)
			l.compare(t, "--all", "--budget", "30s")
			if number < series.ofBenchstat {
				l.benchstat(l.sixRowTrial(series.kind, number, 2))
			}
		}
	}
	l.besideABusyCore()
}

// suite compares this project with itself, and with a copy that solves every 25th board twice.
// The second time comes 200 boards later: straight away, the branch predictor would halve its cost.
func (l *lab) suite() {
	l.note(columns)
	const project = "go.mod go.sum sources.go bench impl internal puzzle workload"
	l.compare(trial{"suite-identical", 0, l.repository(project), func(string) int { return 0 }}, "--pkg", "./bench", "--all")
	dir := l.repository(project)
	shark := filepath.Join(dir, "impl", "arena", "shark.go")
	edit(shark, "func (s *solver) Shark", "dst[i] = s.hunt(&src[i])", `dst[i] = s.hunt(&src[i])
		if solved++; solved%25 == 0 {
			earlier := &kept[solved/25%len(kept)]
			s.hunt(earlier)
			*earlier = src[i]
		}`)
	edit(shark, "", "type fish ", "var solved int\nvar kept [8]shark.Board\n\ntype fish ")
	l.compare(trial{"suite-planted", 0, dir, func(row string) int {
		if strings.HasPrefix(row, "Shark") && strings.HasSuffix(row, "=arena") {
			return 4
		}
		return 0
	}}, "--pkg", "./bench", "--budget", "2m")
}

func (l *lab) besideABusyCore() {
	busy := exec.Command("bash", "-c", "while kill -0 $PPID; do for ((i = 0; i < 100000; i++)); do :; done; done")
	must(busy.Start())
	defer func() { must(busy.Process.Kill()) }()
	for kind, trials := range map[string]int{"unrelated": 4, "planted": 3} {
		for number := range trials {
			t := l.sixRowTrial(kind, number, 2)
			t.kind = "busy-" + kind
			l.compare(t, "--all", "--budget", "30s")
		}
	}
}

// sixRowTrial makes a change of some kind. If it is planted, that many rows get 3% more work, each row in its turn.
func (l *lab) sixRowTrial(kind string, number, rows int) trial {
	planted := map[string]int{}
	t := trial{kind, number, l.repository(sixRowsModule), func(row string) int { return planted[row] }}
	switch kind {
	case "planted":
		for i := range rows {
			row := sixRows[(number*rows+i)%len(sixRows)]
			edit(filepath.Join(t.dir, "calibration_test.go"), "func Benchmark"+row, "repeat(b, 100,", "repeat(b, 103,")
			planted[row] = 3
		}
	case "unrelated": // the function is linked, and so moves other code, but no benchmark calls it
		source := []byte("package calibration\n\nfunc init() { sink = unrelated(sink) }\n\n//go:noinline\nfunc unrelated(n int) int {\n")
		for step := range 3 * (number + 1) {
			source = fmt.Appendf(source, "n = n*%d ^ n>>3\n", 2*step+3)
		}
		must(os.WriteFile(filepath.Join(t.dir, "a_test.go"), append(source, "return n\n}\n"...), 0o666))
	}
	return t
}

func (l *lab) compare(t trial, args ...string) {
	c, _ := gate[verdict.Comparison](l, t.dir, append([]string{"compare", "HEAD"}, args...)...)
	for _, row := range c.Rows {
		said, half := strings.ReplaceAll(string(row.Verdict), " ", "-"), "-"
		switch {
		case row.Untouched:
			said = "untouched"
		case row.Unreached():
			said = "unchecked"
		case row.AllocsRose && t.planted(row.Name) == 0:
			said = "allocates"
		}
		if row.Interval != nil {
			half = fmt.Sprintf("%.2f", 50*(row.Interval.High-row.Interval.Low))
		}
		if row.Replanned {
			log.Printf("%s: %s", row.Name, row.Note)
		}
		l.noteRow(t, "compare", row.Name, said, half)
	}
}

func (l *lab) noteRow(t trial, tool, row, said, half string) {
	l.note(t.kind, strconv.Itoa(t.number), tool, row, strconv.Itoa(t.planted(row)), said, half)
}
