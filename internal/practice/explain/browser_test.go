package explain

import (
	"fmt"
	"slices"
	"testing"

	"github.com/boardbench/boardbench/internal/cases/hard"
	"github.com/boardbench/boardbench/internal/testenv"
	"github.com/boardbench/boardbench/puzzle/shark"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

const scriptHelpers = `
	const byId = id => page.document.getElementById(id);
	const all = selector => [...page.document.querySelectorAll(selector)];
	const set = (id, value, event) => { byId(id).value = value; byId(id).dispatchEvent(new page.Event(event)); };
	const press = key =>
		page.document.activeElement.dispatchEvent(new page.KeyboardEvent("keydown", { key, bubbles: true }));
	const seen = [], note = () => seen.push(byId("heading").textContent);`

// checkPage runs script on r's page, and compares what it has put in seen with want.
func checkPage(t *testing.T, r Replay, width int, script, want string) {
	t.Helper()
	page, err := r.HTML()
	if err != nil {
		t.Fatal(err)
	}
	if got := testenv.Browse(t, string(page), width, scriptHelpers+script+`; return seen.join("; ");`); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func hardGame(why string) stacks.Game {
	games := hard.Stacks()
	return games[slices.IndexFunc(games, func(c hard.Case[stacks.Game]) bool { return c.Why == why })].Input
}

func replayOf(t *testing.T, g stacks.Game, turns Turns) Replay {
	t.Helper()
	r, err := Game(g, turns)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func turns5To8(t *testing.T) Replay {
	return replayOf(t, hardGame("the game ends on turn 1000"), Turns{First: 5, Last: 8})
}

func longestHunt() Replay {
	byAnswer := func(a, b hard.Case[shark.Board]) int { return a.Answer - b.Answer }
	return Hunt(slices.MaxFunc(hard.Shark(), byAnswer).Input)
}

func TestControlsInABrowser(t *testing.T) {
	t.Parallel()
	checkPage(t, turns5To8(t), 800, `
		note();
		byId("next").click(); byId("next").click(); byId("back").click(); note();
		press("ArrowRight"); note();
		set("stage", 7, "change"); note();

		page.location.href = "page.html?elsewhere"; await wait(500);
		page.history.back(); await wait(500);
		note(); seen.push(byId("slider").value);

		byId("back").click(); page.location.reload(); await wait(500); note();
		byId("end").click(); note();
		byId("start").click(); page.location.reload(); await wait(500); note();

		set("speed", 35, "change"); byId("play").click(); seen.push(byId("play").textContent);
		await wait(2000); note();
		seen.push(byId("play").textContent, byId("next").disabled);
		seen.push(byId("caption").textContent.includes("The answer is 1000"))`,
		"After turn 4; Turn 5, piece 1; Turn 5, piece 2; Turn 7, piece 10; Turn 7, piece 10; 30; "+
			"Turn 7, piece 9; Turn 8, piece 10; After turn 4; "+
			"Pause; Turn 8, piece 10; Play; true; true")
}

func TestJumpingWhilePlayingInABrowser(t *testing.T) {
	t.Parallel()
	const script = `
		const box = byId("stage");
		byId("play").click(); box.focus();
		set("stage", 7, "input"); await wait(1500);
		press("ArrowLeft"); note(); seen.push(box.value);

		box.dispatchEvent(new page.Event("change")); await wait(1500); note();
		press("ArrowRight"); note(); seen.push(box.value);
		press("Enter"); note();
		set("stage", "", "change"); note(); seen.push(box.value);
		set("stage", -1, "change"); note()`
	t.Run("stacks", func(t *testing.T) {
		checkPage(t, turns5To8(t), 800, script, "Turn 5, piece 2; 7; Turn 7, piece 10; Turn 8, piece 1; 8; "+
			"Turn 8, piece 10; Turn 8, piece 10; 8; After turn 4")
	})
	t.Run("shark", func(t *testing.T) {
		checkPage(t, longestHunt(), 800, script, "Bite 1: the fish move; 7; Bite 7: the fish move; Bite 8; 8; "+
			"Bite 8: the fish move; Bite 8: the fish move; 8; Start")
	})
}

// stackOfSixOn returns a game that ends in a stack of six, on a board that blue cells widen to size.
func stackOfSixOn(size uint8) stacks.Game {
	g := hardGame("a stack of six")
	for row := range size {
		for col := range size {
			if max(row, col) >= g.Size {
				g.Colors[row][col] = stacks.Blue
			}
		}
	}
	g.Size = max(g.Size, size)
	return g
}

func TestStacksAreReadableInABrowser(t *testing.T) {
	t.Parallel()
	const script = `
		const shown = selector => all(selector).filter(element => element.checkVisibility());
		const fontSize = element => parseFloat(page.getComputedStyle(element).fontSize);
		const spills = element => {
			const e = element.getBoundingClientRect(), c = element.closest(".cell").getBoundingClientRect();
			return Math.max(c.left - e.left, e.right - c.right, c.top - e.top, e.bottom - c.bottom) > 0.5;
		};
		let faults = 0;
		for (let step = 0; step <= byId("slider").max; step++) {
			set("slider", step, "input");
			faults += shown(".piece, .under").filter(label => spills(label) || fontSize(label) < 13).length;
		}
		seen.push(faults + " labels spill or are small");
		const count = shown(".actor .under").map(under => under.textContent);
		seen.push("the cell shows " + shown(".actor .piece").length + count);
		const listed = [...all(".arrived")[0].parentElement.children].filter(label => fontSize(label) >= 14);
		seen.push(all(".arrived").length + " of " + listed.length + " in the list are yellow")`
	for _, test := range []struct {
		size   uint8
		width  int
		inCell string
	}{
		{stacks.MaxSize, 390, "1"},
		{stacks.MaxSize, 1200, "1+5"},
		{stacks.MinSize, 1200, "6"},
	} {
		t.Run(fmt.Sprintf("size=%d/width=%d", test.size, test.width), func(t *testing.T) {
			checkPage(t, replayOf(t, stackOfSixOn(test.size), Turns{}), test.width, script,
				"0 labels spill or are small; the cell shows "+test.inCell+"; 3 of 6 in the list are yellow")
		})
	}
}
