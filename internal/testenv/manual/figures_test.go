package manual

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/boardbench/boardbench/impl/all"
	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/report"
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
		"headline":    r.headline,
		"steps":       r.steps,
		"neon":        r.neon,
		"process":     r.process,
		"pgo":         r.pgo,
		"agreement":   r.agreement,
		"repeats":     r.repeats,
		"use":         r.recommendations,
		"calibration": r.calibration,
		"suite":       r.suite,
		"why":         r.why,
		"bisect":      r.bisect,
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
	var runs []*benchfile.File
	for _, name := range []string{"run", "collector", "sweeps", "latency", "parse", "process"} {
		runs = append(runs, r.file(name+".txt"))
	}
	files, err := report.Make(runs, r.profiles(), r.path("report"), all.Implementations())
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
