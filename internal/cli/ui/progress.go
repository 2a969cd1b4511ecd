package ui

import (
	"fmt"
	"io"
	"strings"
	"time"
)

// A Progress reports the progress of a job to the user. Its zero value shows nothing.
//
// It draws its bar itself. The usual library links net/http, whose globals every collection in a
// timing worker would scan. It has no goroutine, which could disturb a measurement.
type Progress struct {
	terminal io.Writer
	log      func(activity string)
}

// NewProgress returns a progress bar on w, or none if w is not a terminal.
func NewProgress(w io.Writer) Progress {
	if !IsTerminal(w) {
		return Progress{}
	}
	return Progress{terminal: w}
}

// OrLog returns a copy of p that, if it has no bar, writes a line to w at most once per interval.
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
	if p.terminal != nil {
		const barWidth = 16
		share = min(max(share, 0), 0.99)
		bar := strings.Repeat("█", int(share*barWidth))
		p.draw(fmt.Sprintf("%4s |%-*s| %s", Percent(share), barWidth, bar, oneLine(activity)))
	} else if p.log != nil {
		p.log(activity)
	}
}

// Clear takes the bar off the screen.
func (p Progress) Clear() {
	if p.terminal != nil {
		p.draw("")
	}
}

// draw overwrites the cursor's line, and leaves the last column empty so that the line does not wrap.
func (p Progress) draw(line string) {
	fmt.Fprintf(p.terminal, "\r%-*.*s\r", Columns-1, Columns-1, line)
}
