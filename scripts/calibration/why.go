package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/boardbench/boardbench/internal/gate/verdict"
)

// explanations plants a cause in each row. The function that has it is called as the row is, in lower case.
func (l *lab) explanations() {
	dir := l.repository("scripts/testdata/causes/.")
	for _, name := range []string{"causes.go", filepath.Join("dep", "dep.go")} {
		must(os.Rename(filepath.Join(dir, name+".planted"), filepath.Join(dir, name)))
	}
	c, _ := gate[verdict.Comparison](l, dir, "compare", "HEAD")
	l.note("# row percent named-first right compiler")
	for _, row := range c.Rows {
		first, compiler := "-", "-"
		if row.Why != nil && len(row.Why.Functions) > 0 {
			first = row.Why.Functions[0].Function
		}
		if row.Why != nil && len(row.Why.Compiler) > 0 {
			compiler = row.Why.Compiler[0].Text
		}
		_, function, _ := strings.Cut(first, ".")
		l.note(row.Name, fmt.Sprintf("%+.0f", 100**row.Change), first, fmt.Sprint(strings.EqualFold(function, row.Name)), compiler)
	}
}
