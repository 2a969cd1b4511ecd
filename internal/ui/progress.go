package ui

import (
	"io"
	"time"

	"github.com/schollz/progressbar/v3"
)

// A Progress is a bar that shows on a terminal and nowhere else. It draws only
// when told to, so that no goroutine of its own disturbs a measurement.
type Progress struct{ bar *progressbar.ProgressBar }

const progressSteps = 1000

// NewProgress returns a bar on w, which may be nil.
func NewProgress(w io.Writer) Progress {
	if !IsTerminal(w) {
		return Progress{}
	}
	return Progress{progressbar.NewOptions(progressSteps,
		progressbar.OptionSetWriter(w),
		progressbar.OptionSetWidth(16),
		progressbar.OptionSetPredictTime(false),
		progressbar.OptionSetElapsedTime(false),
		progressbar.OptionShowDescriptionAtLineEnd(),
		progressbar.OptionThrottle(100*time.Millisecond))}
}

// Show says what is being done, and what share of the work is behind.
func (p Progress) Show(share float64, doing string) {
	if p.bar != nil {
		const room = Columns - 28
		text := []rune(oneLine(doing))
		p.bar.Describe(string(text[:min(len(text), room)]))
		_ = p.bar.Set(min(int(share*progressSteps), progressSteps-1)) // a bar that cannot be drawn is no failure
	}
}

// Clear takes the bar off the screen.
func (p Progress) Clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
