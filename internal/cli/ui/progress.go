package ui

import (
	"fmt"
	"io"
	"time"

	"github.com/schollz/progressbar/v3"
)

// A Progress is a bar that shows on a terminal and nowhere else. It draws only
// when told to, so that no goroutine of its own disturbs a measurement.
type Progress struct {
	bar *progressbar.ProgressBar
	log func(doing string)
}

const progressSteps = 1000

// NewProgress returns a bar on w, which may be nil.
func NewProgress(w io.Writer) Progress {
	if !IsTerminal(w) {
		return Progress{}
	}
	return Progress{bar: progressbar.NewOptions(progressSteps,
		progressbar.OptionSetWriter(w),
		progressbar.OptionSetWidth(16),
		progressbar.OptionSetPredictTime(false),
		progressbar.OptionSetElapsedTime(false),
		progressbar.OptionShowDescriptionAtLineEnd(),
		progressbar.OptionThrottle(100*time.Millisecond))}
}

// OrLog makes p write a line now and then where it has no bar, for jobs so
// long that silence would look like a hang.
func (p Progress) OrLog(w io.Writer, every time.Duration) Progress {
	last := time.Now()
	p.log = func(doing string) {
		if time.Since(last) >= every {
			last = time.Now()
			fmt.Fprintln(w, oneLine(doing))
		}
	}
	return p
}

// Show says what is being done, and what share of the work is behind.
func (p Progress) Show(share float64, doing string) {
	if p.bar != nil {
		const room = Columns - 28
		text := []rune(oneLine(doing))
		p.bar.Describe(string(text[:min(len(text), room)]))
		_ = p.bar.Set(min(int(share*progressSteps), progressSteps-1)) // a bar that cannot be drawn is no failure
	} else if p.log != nil {
		p.log(doing)
	}
}

// Clear takes the bar off the screen.
func (p Progress) Clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
