package chart

import (
	"regexp"
	"testing"
)

func TestALossIsLabelledOnTheSideWithRoom(t *testing.T) {
	label := regexp.MustCompile(`text-anchor="(\w+)" class="faint">slower<`)
	for from, want := range map[float64]string{1: "start", 10: "start", 60: "end", 100: "end"} {
		bars := []Bar{{Value: 100}, {From: from, Value: 0.99 * from, IsLoss: true}}
		svg := LogBars(Frame{}, bars, 1, func(float64) string { return "" })
		if got := label.FindStringSubmatch(svg); got == nil || got[1] != want {
			t.Errorf("a loss at %v of 100 has the label %q, want one anchored at its %s", from, got, want)
		}
	}
}
