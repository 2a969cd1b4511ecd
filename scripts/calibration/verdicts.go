package main

import (
	"fmt"
	"log"
	"strconv"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// A trial is an uncommitted change whose true effect is known.
type trial struct {
	kind           string
	number         int
	dir            string               // the repository
	plantedPercent func(row string) int // how much work the change adds to a row
}

// verdictColumns describes the lines that recordVerdict writes.
const verdictColumns = "# kind trial tool row planted-percent verdict half-of-interval"

func (c *calibrator) recordVerdict(t trial, tool, row, outcome, halfWidth string) {
	c.record(t.kind, strconv.Itoa(t.number), tool, row, strconv.Itoa(t.plantedPercent(row)), outcome, halfWidth)
}

// judgeWithCompare runs boardbench compare on t, and records a verdict for each row.
func (c *calibrator) judgeWithCompare(t trial, flags ...string) {
	args := append([]string{"compare", "HEAD"}, flags...)
	result := runBoardbench[verdict.Comparison](c, t.dir, args...)
	for _, row := range result.Rows {
		outcome := strings.ReplaceAll(string(row.Verdict), " ", "-")
		switch {
		case row.Untouched:
			outcome = "untouched"
		case row.Unreached():
			outcome = "unchecked"
		case row.AllocsRose && t.plantedPercent(row.Name) == 0:
			outcome = "allocates"
		}
		halfWidth := "-"
		if row.Interval != nil {
			widthPercent := 100 * (row.Interval.High - row.Interval.Low)
			halfWidth = fmt.Sprintf("%.2f", widthPercent/2)
		}
		if row.Replanned {
			log.Printf("%s: %s", row.Name, row.Note)
		}
		c.recordVerdict(t, "compare", row.Name, outcome, halfWidth)
	}
}
