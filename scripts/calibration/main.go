// Calibration is the program behind scripts/calibrate. Run it from the root of the module.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/sys/atomicfile"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// scenarios are selected by name on the command line. Each writes results/calibration/NAME.txt.
var scenarios = map[string]func(*calibrator){
	"rows":   (*calibrator).runRows,
	"suite":  (*calibrator).runSuite,
	"why":    (*calibrator).runWhy,
	"bisect": (*calibrator).runBisect,
}

func main() {
	log.SetFlags(0)
	names := os.Args[1:]
	if len(names) == 0 {
		names = []string{"rows", "suite"}
	}
	for _, name := range names {
		if scenarios[name] == nil {
			log.Fatal("usage: scripts/calibrate [rows] [suite] [why] [bisect]")
		}
	}

	dir, err := os.MkdirTemp("", "calibration-")
	must(err)
	defer os.RemoveAll(dir)
	shell(".", "go build -o '"+dir+"/' ./cmd/boardbench golang.org/x/perf/cmd/benchstat")

	for _, name := range names {
		began := time.Now()
		c := &calibrator{dir: dir}
		scenarios[name](c)
		text := heading(time.Since(began)) + c.output.String()
		must(atomicfile.Write(filepath.Join("results", "calibration", name+".txt"), []byte(text)))
	}
}

// heading returns the first line of a results file.
func heading(elapsed time.Duration) string {
	cpu, _ := seq.Find(benchfile.Machine(), func(setting benchfmt.Config) bool { return setting.Key == "cpu" })
	minutes := int(elapsed.Round(time.Minute).Minutes())
	return fmt.Sprintf("# %s on %d shared cores of an %s, in %s\n",
		runtime.Version(), runtime.NumCPU(), cpu.Value, ui.Count(minutes, "minute"))
}

// must panics on an error, because a partial calibration is useless.
func must(err error) {
	if err != nil {
		log.Panic(err)
	}
}
