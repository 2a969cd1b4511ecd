package history

import (
	"fmt"
	"path/filepath"

	"github.com/boardbench/boardbench/internal/cli/chart"
	"github.com/boardbench/boardbench/internal/gate/compare"
	"github.com/boardbench/boardbench/internal/sys/atomicfile"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// WriteCharts writes a chart of each row that has a figure to dir, and sets the rows' Chart.
func (r *Result) WriteCharts(dir string) error {
	var files []atomicfile.File
	paths := make([]string, len(r.Rows))
	for i, row := range r.Rows {
		if _, ok := row.oldest(); ok {
			paths[i] = filepath.Join(dir, compare.FileName(i, row.Name)+".svg")
			files = append(files, atomicfile.File{Path: paths[i], Data: []byte(row.draw())})
		}
	}
	if err := atomicfile.WriteAll(files...); err != nil {
		return err
	}
	for i, path := range paths {
		r.Rows[i].Chart = path
	}
	return nil
}

func (r Row) draw() string {
	points := seq.Map(r.Points, func(p Point) chart.Ratio {
		point := chart.Ratio{Label: p.Hash[:7]}
		if p.Ratio != nil {
			point.Value = *p.Ratio
		}
		if p.Interval != nil {
			point.Low, point.High = p.Interval.Low, p.Interval.High
		}
		if p.Step != nil {
			point.Step = fmt.Sprintf("%+.0f%%", 100*p.Step.Change)
		}
		return point
	})
	oldest, _ := r.oldest()
	frame := chart.Frame{Title: r.Name, Subtitle: "time relative to " + oldest.Hash[:7] + ", by commit"}
	return chart.Ratios(frame, points)
}
