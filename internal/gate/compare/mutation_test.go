package compare

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/cover"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/testenv"
)

var mutants = flag.Int("mutants", 6, "how many mutations of the suite to test")

// A position is the start of a coverage block in the suite's source.
type position struct {
	file         string
	line, column int
}

// Adding a statement to a block must touch every row that executes the block.
// The expected rows come from coverage profiles, which are independent of package reach.
func TestMutationTouchesEveryCoveringRow(t *testing.T) {
	testenv.Slow(t, "go", "git", "bash")
	if runtime.GOOS != "linux" {
		t.Skip("touched rows are told from untouched ones only on Linux")
	}
	const bench = "Shark$/uniform|Stacks$/short|Parse"
	dir := t.TempDir()
	testenv.Shell(t, testenv.Root(t), fmt.Sprintf("cp -R go.mod go.sum bench impl internal puzzle workload '%s'", dir))
	testenv.Shell(t, dir, testenv.CommitScript)
	blocks, executedBy := coverageByRow(t, dir, bench)

	random := rand.New(rand.NewPCG(1, 1))
	untouched := 0
	for tested := 0; tested < *mutants; {
		block := blocks[random.IntN(len(blocks))]
		if !insertStatement(t, dir, block) {
			continue
		}
		withExperiment(t, dir, "./bench", bench, func(e *Experiment) {
			touched := touchedRows(e)
			for _, row := range executedBy[block] {
				if !slices.Contains(touched, row) {
					t.Errorf("a change at %v does not touch %s", block, row)
				}
			}
			untouched += len(e.Plans) - e.Header.Family
			t.Logf("%v: executed by %d rows, touches %d of %d",
				block, len(executedBy[block]), e.Header.Family, len(e.Plans))
		})
		testenv.Shell(t, dir, "git checkout -q .")
		tested++
	}
	if untouched == 0 {
		t.Error("every change touched every row")
	}
}

// insertStatement adds a statement at the start of a block, and reports whether that was possible.
func insertStatement(t *testing.T, dir string, block position) bool {
	lines := strings.Split(testenv.Read(t, filepath.Join(dir, block.file)), "\n")
	line := lines[block.line-1]
	before, after := line[:block.column-1], line[block.column-1:]
	if strings.HasPrefix(after, "{") {
		before += "{"
		after = after[1:]
	} else if strings.TrimSpace(before) != "" && !strings.HasSuffix(before, ":") {
		return false // no statement can go between "else" and "if"
	}
	lines[block.line-1] = before + " mutant++; " + after
	testenv.Write(t, dir, block.file, strings.Join(lines, "\n")+"\nvar mutant int\n")
	return true
}

// coverageByRow runs each row that matches bench alone. It returns the executed blocks, and the rows that execute each.
func coverageByRow(t *testing.T, dir, bench string) (blocks []position, executedBy map[position][]string) {
	const coveredPackages = "./impl/...,./puzzle/...,./workload,./internal/suite"
	binary := filepath.Join(t.TempDir(), "covered")
	profile := filepath.Join(t.TempDir(), "profile")
	testenv.Shell(t, dir, fmt.Sprintf("go test -c -o %s -coverpkg %s ./bench", binary, coveredPackages))
	runOnce := func(pattern, flags string) string {
		script := fmt.Sprintf("%s -test.run - -test.benchtime 1x -test.bench '%s' %s", binary, pattern, flags)
		return testenv.Shell(t, dir, script)
	}

	executedBy = map[position][]string{}
	for line := range strings.Lines(runOnce(bench, "-test.cpu 1")) {
		if !strings.HasPrefix(line, "Benchmark") {
			continue
		}
		name := strings.Fields(line)[0]
		runOnce(benchfile.Exactly(name), "-test.coverprofile "+profile)
		for _, block := range executedBlocks(t, profile) {
			if executedBy[block] == nil {
				blocks = append(blocks, block)
			}
			executedBy[block] = append(executedBy[block], strings.TrimPrefix(name, "Benchmark"))
		}
	}
	return blocks, executedBy
}

// executedBlocks returns the blocks whose count in a coverage profile is not zero.
func executedBlocks(t *testing.T, profile string) []position {
	files, err := cover.ParseProfiles(profile)
	if err != nil {
		t.Fatal(err)
	}
	var blocks []position
	for _, file := range files {
		path := strings.TrimPrefix(file.FileName, "github.com/boardbench/boardbench/")
		for _, b := range file.Blocks {
			if b.Count > 0 {
				blocks = append(blocks, position{file: path, line: b.StartLine, column: b.StartCol})
			}
		}
	}
	return blocks
}
