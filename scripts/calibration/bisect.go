package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/boardbench/boardbench/internal/gate/bisect"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

const (
	bisectTrials  = 10
	bisectCommits = 32
)

// runBisect records which commits bisect blames in histories where one commit adds 5% of work to a row.
func (c *calibrator) runBisect() {
	c.record("# try row step-at broken-at found-at seconds")
	for number := range bisectTrials {
		row := sixRows[number%len(sixRows)]
		order := rand.New(rand.NewPCG(uint64(number), 1)).Perm(bisectCommits - 1)
		stepAt := 1 + order[0]
		brokenAt := 1 + order[1]
		dir := c.newRepo(sixRowsModule)
		commitNumbers := writeHistory(dir, row, stepAt, brokenAt)

		base, began := fmt.Sprint("HEAD~", bisectCommits), time.Now()
		result := runBoardbench[bisect.Result](c, dir, "bisect", base, "--bench", row, "--budget", "3m")
		found := seq.Map(result.Steps, func(step bisect.Step) string { return commitNumbers[step.Hash] })
		foundAt := cmp.Or(strings.Join(found, ","), "-")
		seconds := fmt.Sprintf("%.0f", time.Since(began).Seconds())
		c.record(strconv.Itoa(number), row, strconv.Itoa(stepAt), strconv.Itoa(brokenAt), foundAt, seconds)
	}
}

// writeHistory adds commits to the repository in dir, and returns their numbers, from 1, by hash.
// Commit stepAt slows row down, and commit brokenAt does not build.
// Every commit changes code that the row runs, so bisect cannot skip any as untouched.
func writeHistory(dir, row string, stepAt, brokenAt int) map[string]string {
	brokenFile := filepath.Join(dir, "broken.go")
	commitNumbers := map[string]string{}
	call := "unit()\n"
	for i := 1; i <= bisectCommits; i++ {
		nextCall := fmt.Sprintf("unit() ^ %d\n", i)
		replaceAfter(filepath.Join(dir, sixRowsFile), "func repeat", call, nextCall)
		call = nextCall
		if i == stepAt {
			addWork(dir, row, 5)
		}
		must(os.RemoveAll(brokenFile))
		if i == brokenAt {
			must(os.WriteFile(brokenFile, []byte("package calibration\n\nvar _ = undefined\n"), 0o666))
		}
		hash := strings.TrimSpace(shell(dir, commitScript+"; git rev-parse HEAD"))
		commitNumbers[hash] = strconv.Itoa(i)
	}
	return commitNumbers
}
