package ui

import (
	"fmt"
	"io"
	"time"
)

// A Progress tells the user how far a job is. Its zero value shows nothing.
type Progress struct {
	Bar Bar
	log func(doing string)
}

// A Bar draws progress on a terminal. The library that does so brings net/http and
// cgo with it, which would slow the linking and the start of every benchmark binary.
type Bar interface {
	Describe(text string)
	Set(steps int) error
	Clear() error
}

// BarSteps is the length of a Bar.
const BarSteps = 1000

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
	if p.Bar != nil {
		const room = Columns - 28
		text := []rune(oneLine(doing))
		p.Bar.Describe(string(text[:min(len(text), room)]))
		_ = p.Bar.Set(min(int(share*BarSteps), BarSteps-1)) // a bar that cannot be drawn is no failure
	} else if p.log != nil {
		p.log(doing)
	}
}

// Clear takes the bar off the screen.
func (p Progress) Clear() {
	if p.Bar != nil {
		_ = p.Bar.Clear()
	}
}
