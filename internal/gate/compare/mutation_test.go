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

var mutants = flag.Int("mutants", 6, "how many changes to plant in the suite")

// A spot is where a block of the suite's source starts.
type spot struct {
	file         string
	line, column int
}

// The oracle is coverage, which shares nothing with how reach works: every row
// that executes a block must be touched when a statement is added to it.
func TestNoMutantOfTheSuiteIsMissed(t *testing.T) {
	if testenv.Slow(t, "go", "git", "bash"); runtime.GOOS != "linux" {
		t.Skip("rows are told apart only on Linux")
	}
	const rows = "Shark$/uniform|Stacks$/short|Parse"
	dir := t.TempDir()
	testenv.Shell(t, testenv.Root(t), fmt.Sprintf("cp -R go.mod go.sum bench impl internal puzzle workload '%s'", dir))
	testenv.Shell(t, dir, testenv.Commit)
	spots, executedBy := coverage(t, dir, rows)

	r, spared := rand.New(rand.NewPCG(1, 1)), 0
	for planted := 0; planted < *mutants; {
		at := spots[r.IntN(len(spots))]
		lines := strings.Split(testenv.Read(t, filepath.Join(dir, at.file)), "\n")
		before, after := lines[at.line-1][:at.column-1], lines[at.line-1][at.column-1:]
		if rest, ok := strings.CutPrefix(after, "{"); ok {
			before, after = before+"{", rest
		} else if strings.TrimSpace(before) != "" && !strings.HasSuffix(before, ":") {
			continue // an else if, before which no statement fits
		}
		lines[at.line-1] = before + " mutant++; " + after
		testenv.Write(t, dir, at.file, strings.Join(lines, "\n")+"\nvar mutant int\n")
		inMatch(t, dir, "./bench", rows, func(m *Match) {
			for _, row := range executedBy[at] {
				if !slices.Contains(touched(m), row) {
					t.Errorf("a change at %v does not touch %s", at, row)
				}
			}
			spared += len(m.Plans) - m.Header.Family
			t.Logf("%v: executed by %d rows, touches %d of %d", at, len(executedBy[at]), m.Header.Family, len(m.Plans))
		})
		testenv.Shell(t, dir, "git checkout -q .")
		planted++
	}
	if spared == 0 {
		t.Error("every change touched every row")
	}
}

func coverage(t *testing.T, dir, rows string) (spots []spot, executedBy map[spot][]string) {
	binary, profile := filepath.Join(t.TempDir(), "covered"), filepath.Join(t.TempDir(), "profile")
	listing := testenv.Shell(t, dir, fmt.Sprintf("go test -c -o %s -coverpkg ./impl/...,./puzzle/...,./workload,./internal/suite ./bench; %[1]s -test.run - -test.cpu 1 -test.benchtime 1x -test.bench '%s'", binary, rows))
	executedBy = map[spot][]string{}
	for line := range strings.Lines(listing) {
		name, _, _ := strings.Cut(strings.ReplaceAll(line, "\t", " "), " ")
		if !strings.HasPrefix(name, "Benchmark") {
			continue
		}
		testenv.Shell(t, dir, fmt.Sprintf("%s -test.run - -test.benchtime 1x -test.bench '%s' -test.coverprofile %s", binary, benchfile.Exactly(name), profile))
		files, err := cover.ParseProfiles(profile)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range files {
			for _, b := range file.Blocks {
				at := spot{strings.TrimPrefix(file.FileName, "github.com/boardbench/boardbench/"), b.StartLine, b.StartCol}
				if b.Count > 0 {
					if executedBy[at] == nil {
						spots = append(spots, at)
					}
					executedBy[at] = append(executedBy[at], strings.TrimPrefix(name, "Benchmark"))
				}
			}
		}
	}
	return spots, executedBy
}
