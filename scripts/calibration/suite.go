package main

import (
	"path/filepath"
	"strings"
)

// runSuite compares this project with itself, and with a copy in which one solver does 4% more work.
func (c *calibrator) runSuite() {
	const project = "go.mod go.sum sources.go bench impl internal puzzle workload"
	c.record(verdictColumns)

	identical := trial{
		kind:           "suite-identical",
		dir:            c.newRepo(project),
		plantedPercent: func(string) int { return 0 },
	}
	c.judgeWithCompare(identical, "--pkg", "./bench", "--all")

	planted := trial{
		kind: "suite-planted",
		dir:  c.newRepo(project),
		plantedPercent: func(row string) int {
			if strings.HasPrefix(row, "Shark") && strings.HasSuffix(row, "=arena") {
				return 4
			}
			return 0
		},
	}
	slowDownArenaShark(planted.dir)
	c.judgeWithCompare(planted, "--pkg", "./bench", "--budget", "2m")
}

// slowDownArenaShark makes the arena solver solve every 25th shark board twice. The repeat comes
// 200 boards later, because the branch predictor would halve the cost of an immediate one.
func slowDownArenaShark(dir string) {
	path := filepath.Join(dir, "impl", "arena", "shark.go")
	const solve = "dst[i] = s.search(&src[i])"
	replaceAfter(path, "func (s *solver) Shark", solve, solve+`
		solved++
		if solved%25 == 0 {
			earlier := &kept[solved/25%len(kept)]
			s.search(earlier)
			*earlier = src[i]
		}`)
	replaceAfter(path, "", "type fish ", "var solved int\nvar kept [8]shark.Board\n\ntype fish ")
}
