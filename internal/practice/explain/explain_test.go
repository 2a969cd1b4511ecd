package explain

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/cases/hard"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/testenv"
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
	if !strings.Contains(prose, fmt.Sprintf("The answer is %d:", answer)) || !strings.Contains(prose, phrases[why]) {
		t.Errorf("%s: want the answer %d and %q, but it ends: %s", why, answer, phrases[why], r.Verdict)
	}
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
}

// drive uses each control, and leaves what it saw in the page's title.
const drive = `<script>
const seen = [], note = () => seen.push(byId("heading").textContent + "/" + document.querySelectorAll(".piece").length);
note();
byId("next").click(); byId("next").click(); byId("back").click(); note();
document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true })); note();
slider.value = last - 2; slider.dispatchEvent(new Event("input")); note();
byId("play").click(); seen.push(byId("play").textContent);
setTimeout(() => { note(); document.title = [...seen, byId("play").textContent, byId("next").disabled].join("; "); }, 3000);
</script>`

func TestReplayInABrowser(t *testing.T) {
	testenv.Need(t, "chromium")
	r, err := Game(hard.Stacks()[0].Input, Turns{First: 5, Last: 6})
	if err != nil {
		t.Fatal(err)
	}
	page, err := r.HTML()
	if err != nil {
		t.Fatal(err)
	}
	args := []string{
		"--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--user-data-dir=" + t.TempDir(), "--virtual-time-budget=5000", "--dump-dom", testenv.Write(t, t.TempDir(), "replay.html", string(page)+drive),
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium does not start as root without it
	}
	dom, err := exec.CommandContext(t.Context(), "chromium", args...).Output()
	want := "<title>After turn 4/10; Turn 5, piece 1/10; Turn 5, piece 2/10; Turn 6, piece 8/10; Pause; Turn 6, piece 10/10; Play; true</title>"
	if err != nil || !strings.Contains(string(dom), want) {
		t.Errorf("got %v and %.400s", err, dom)
	}
}
