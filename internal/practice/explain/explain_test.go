package explain

import (
	"fmt"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/cases/hard"
	"github.com/boardbench/boardbench/internal/cli/ui"
)

func checkText(t *testing.T, r Replay, answer int, why string, phrases map[string]string) {
	t.Helper()
	text := r.Text(ui.Style{})
	for line := range strings.Lines(text) {
		if len([]rune(line)) > ui.Columns+1 {
			t.Fatalf("%s: too wide: %s", why, line)
		}
	}
	prose := strings.Join(strings.Fields(text), " ")
	if !strings.Contains(prose, fmt.Sprintf("The answer is %d:", answer)) {
		t.Errorf("%s: want the answer %d, but it ends: %s", why, answer, r.Verdict)
	}
	if phrase, ok := phrases[why]; ok && !strings.Contains(prose, phrase) {
		t.Errorf("%s: it does not say %q", why, phrase)
	}
	delete(phrases, why)
}

func TestHardCasesAreExplained(t *testing.T) {
	phrases := map[string]string{
		"the best hunt ends on a ray of three empty cells": "Every cell ahead of the shark is empty",
		"the shark starts facing the wall":                 "The shark faces the edge",
		"the game ends on turn 1000":                       "Turns 2 to 998 are left out",
		"the game would end on turn 1001":                  "Without the limit, the game would end in turn 1001.",
		"a stack of six":                                   "That makes 6, and the game ends.",

		"every cell is blue": "after turn 2 every piece has the place, level and direction that it had at the start",
	}
	for _, c := range hard.Shark() {
		checkText(t, Hunt(c.Input), c.Answer, c.Why, phrases)
	}
	for _, c := range hard.Stacks() {
		r, err := Game(c.Input, Turns{Brief: true})
		if err != nil {
			t.Fatal(err)
		}
		checkText(t, r, c.Answer, c.Why, phrases)
	}
	for why := range phrases {
		t.Errorf("there is no hard case in which %s", why)
	}
}
