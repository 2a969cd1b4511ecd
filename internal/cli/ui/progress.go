package ui

import (
	"fmt"
	"io"
	"time"
)

// A Progress reports the progress of a job to the user. Its zero value shows nothing.
type Progress struct {
	Bar Bar
	log func(activity string)
}

// A Bar draws progress on a terminal. It is an interface because the progress bar library depends on
// net/http and cgo, which would slow the linking and startup of every benchmark binary.
type Bar interface {
	Describe(text string)
	Set(steps int) error
	Clear() error
}

// BarSteps is the length of a Bar.
const BarSteps = 1000

// OrLog returns a copy of p that, if it has no Bar, writes a line to w at most once per interval.
// It is for jobs so long that no output would look like a hang.
func (p Progress) OrLog(w io.Writer, interval time.Duration) Progress {
	last := time.Now()
	p.log = func(activity string) {
		if time.Since(last) >= interval {
			last = time.Now()
			fmt.Fprintln(w, oneLine(activity))
		}
	}
	return p
}

// Show reports the fraction of the job that is done, and describes the current activity.
func (p Progress) Show(share float64, activity string) {
	if p.Bar != nil {
		const maxChars = Columns - 28 // leaves space for the bar itself
		text := []rune(oneLine(activity))
		text = text[:min(len(text), maxChars)]
		p.Bar.Describe(string(text))
		steps := min(int(share*BarSteps), BarSteps-1)
		_ = p.Bar.Set(steps) // failing to draw the bar must not fail the job
	} else if p.log != nil {
		p.log(activity)
	}
}

// Clear takes the bar off the screen.
func (p Progress) Clear() {
	if p.Bar != nil {
		_ = p.Bar.Clear()
	}
}
