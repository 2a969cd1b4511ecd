package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// runWhy slows down every row of a test module, and records whether compare blames the right function.
// In each row, the right function has the row's name in lower case.
func (c *calibrator) runWhy() {
	dir := c.newRepo("scripts/testdata/causes/.")
	for _, name := range []string{"causes.go", filepath.Join("dep", "dep.go")} {
		must(os.Rename(filepath.Join(dir, name+".planted"), filepath.Join(dir, name)))
	}
	result := runBoardbench[verdict.Comparison](c, dir, "compare", "HEAD")

	c.record("# row percent named-first right compiler")
	for _, row := range result.Rows {
		blamed := "-"
		if row.Why != nil && len(row.Why.Functions) > 0 {
			blamed = row.Why.Functions[0].Function
		}
		compilerNote := "-"
		if row.Why != nil && len(row.Why.Compiler) > 0 {
			compilerNote = row.Why.Compiler[0].Text
		}
		_, function, _ := strings.Cut(blamed, ".") // drop the package
		isRight := strings.EqualFold(function, row.Name)
		if row.Change == nil {
			log.Panicf("%s was not measured: %s", row.Name, row.Note)
		}
		percent := fmt.Sprintf("%+.0f", *row.Change*100)
		c.record(row.Name, percent, blamed, strconv.FormatBool(isRight), compilerNote)
	}
}
