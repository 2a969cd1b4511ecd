package main

import (
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/boardbench/boardbench/internal/cli/ui"
)

// progress returns a progress bar, or none if stderr is not a terminal. The bar draws
// only when it is updated, so it has no goroutine that could disturb a measurement.
func (a app) progress() ui.Progress {
	if !ui.IsTerminal(a.stderr) {
		return ui.Progress{}
	}
	return ui.Progress{Bar: progressbar.NewOptions(ui.BarSteps,
		progressbar.OptionSetWriter(a.stderr),
		progressbar.OptionSetWidth(16),
		progressbar.OptionSetPredictTime(false),
		progressbar.OptionSetElapsedTime(false),
		progressbar.OptionShowDescriptionAtLineEnd(),
		progressbar.OptionThrottle(100*time.Millisecond))}
}
