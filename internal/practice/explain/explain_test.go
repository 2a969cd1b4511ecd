package explain

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/cases/hard"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/testenv"
	"github.com/boardbench/boardbench/puzzle/stacks"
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
		"every cell is blue":                               "after turn 2 every piece has the place, level and direction that it had at the start",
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

func browse(t *testing.T, why string, turns Turns, width int, script string) string {
	games := hard.Stacks()
	at := slices.IndexFunc(games, func(c hard.Case[stacks.Game]) bool { return c.Why == why })
	r, err := Game(games[at].Input, turns)
	if err != nil {
		t.Fatal(err)
	}
	page, err := r.HTML()
	if err != nil {
		t.Fatal(err)
	}
	return testenv.Browse(t, string(page), width, `const byId = id => page.document.getElementById(id);
		const all = selector => [...page.document.querySelectorAll(selector)];
		const set = (id, value, event) => { byId(id).value = value; byId(id).dispatchEvent(new page.Event(event)); };`+script)
}

func TestControlsInABrowser(t *testing.T) {
	t.Parallel()
	got := browse(t, "the game ends on turn 1000", Turns{First: 5, Last: 8}, 800, `
		const seen = [], note = () => seen.push(byId("heading").textContent);
		note();
		byId("next").click(); byId("next").click(); byId("back").click(); note();
		page.document.body.dispatchEvent(new page.KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true })); note();
		set("stage", 7, "change"); note();

		page.location.href = "page.html?elsewhere"; await wait(500);
		page.history.back(); await wait(500);
		note(); seen.push(byId("slider").value);

		set("speed", 35, "change"); byId("play").click(); seen.push(byId("play").textContent);
		await wait(1000); note();
		return [...seen, byId("play").textContent, byId("next").disabled, byId("caption").textContent.includes("The answer is 1000")].join("; ");`)
	if want := "After turn 4; Turn 5, piece 1; Turn 5, piece 2; Turn 7, piece 1; Turn 7, piece 1; 21; Pause; Turn 8, piece 10; Play; true; true"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestATallStackStaysInItsCellInABrowser(t *testing.T) {
	t.Parallel()
	got := browse(t, "a stack of six", Turns{}, 360, `
		set("slider", byId("slider").max, "input");
		const spills = all(".piece").filter(piece => {
			const p = piece.getBoundingClientRect(), c = piece.closest(".cell").getBoundingClientRect();
			return p.left < c.left - 0.5 || p.right > c.right + 0.5 || p.top < c.top - 0.5 || p.bottom > c.bottom + 0.5;
		});
		return spills.length + " spill, " + all(".moved").length + " of " + all(".actor .piece").length + " are yellow";`)
	if want := "0 spill, 3 of 6 are yellow"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
