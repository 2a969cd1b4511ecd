// Gen searches for the cases of package hard, and writes them to the current folder.
package main

import (
	"bytes"
	"fmt"
	"log"
	"math/rand/v2"
	"slices"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/hybrid"
	"github.com/boardbench/boardbench/internal/cases/draw"
	"github.com/boardbench/boardbench/internal/practice/mistake"
	"github.com/boardbench/boardbench/internal/sys/atomicfile"
	"github.com/boardbench/boardbench/puzzle"
	"github.com/boardbench/boardbench/puzzle/shark"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

func main() {
	err := atomicfile.WriteAll(
		atomicfile.File{Path: "shark.txt", Data: boards()},
		atomicfile.File{Path: "stacks.txt", Data: games()})
	if err != nil {
		log.Fatal(err)
	}
}

type collection[C puzzle.Case] struct {
	bytes.Buffer
	random *rand.Rand
	answer func(C) int
}

// find adds two cases of a kind.
func (c *collection[C]) find(why string, draw func(*rand.Rand) C) {
	for range 2 {
		found := draw(c.random)
		fmt.Fprintf(c, "%s\n%s%d\n\n", why, found, c.answer(found))
	}
}

// expose adds cases that each of mistakes answers wrongly.
func (c *collection[C]) expose(mistakes []mistake.Mistake[C], from func(*rand.Rand) C) {
	for _, m := range mistakes {
		isWrong := func(input C) bool { return m.Solve(input) != c.answer(input) }
		c.find("a case made to expose a known mistake", draw.Where(from, isWrong))
	}
}

func boards() []byte {
	answer := func(b shark.Board) int { return shark.Solve(b).Answer }
	climb := func(score func(shark.Board) int, goal int) func(*rand.Rand) shark.Board {
		return func(r *rand.Rand) shark.Board { return draw.Climb(r, score, goal) }
	}
	c := collection[shark.Board]{random: draw.Seeded(1), answer: answer}
	c.find("the best hunt ends on a ray of three empty cells", draw.Where(draw.LiveBoard, func(b shark.Board) bool {
		hunt := shark.BestHunt(b)
		last := hunt[len(hunt)-1]
		ray := 0
		for cell, ok := last.Eaten.Direction.From(last.Cell); ok; cell, ok = last.Eaten.Direction.From(cell) {
			ray++
		}
		return ray == 3
	}))
	c.find("the shark starts facing the wall", draw.Where(draw.Board, func(b shark.Board) bool {
		return b[0].Direction < shark.Down
	}))
	c.find("the longest hunt: every fish is eaten, for the highest score", climb(answer, 136))
	c.find("a very large search", climb(func(b shark.Board) int { return shark.Solve(b).States }, 160))
	c.expose(mistake.Shark(), draw.LiveBoard)
	return c.Bytes()
}

func games() []byte {
	answer := func(g stacks.Game) int { return stacks.Solve(g).Answer }
	quick := impl.NewSingle(hybrid.New().Stacks).Solve // only to filter: the oracle gives the answers
	withMove := func(keep func(stacks.Move) bool) func(*rand.Rand) stacks.Game {
		return draw.Where(draw.Game, func(g stacks.Game) bool {
			return quick(g) != stacks.Endless && slices.ContainsFunc(slices.Collect(stacks.Moves(g)), keep)
		})
	}
	c := collection[stacks.Game]{random: draw.Seeded(1), answer: answer}
	for _, turn := range []int{999, 1000} {
		endsOnTurn := func(g stacks.Game) bool { return quick(g) == turn }
		c.find(fmt.Sprint("the game ends on turn ", turn), draw.Where(draw.LargeGame, endsOnTurn))
	}
	c.find("the game would end on turn 1001", draw.Where(draw.LargeGame, func(g stacks.Game) bool {
		return quick(g) == stacks.Endless && stacks.SolveWithin(g, stacks.MaxTurns+1).Answer != stacks.Endless
	}))
	c.find("a stack of five", withMove(func(m stacks.Move) bool { return m.Height == 5 }))
	c.find("a stack of six", withMove(func(m stacks.Move) bool { return m.Height == 6 }))
	c.find("three pieces reversed on red", withMove(func(m stacks.Move) bool {
		return m.Reversed && m.Moved == 3 && m.Height == 3
	}))
	c.find("a piece blocked on both sides", withMove(func(m stacks.Move) bool { return m.Moved == 0 && m.Height > 1 }))
	c.find("a piece starts on blue", draw.Where(draw.Game, func(g stacks.Game) bool {
		return g.ColorAt(g.Pieces[0].Cell) == stacks.Blue && quick(g) != stacks.Endless
	}))
	c.find("the game ends on the first turn", draw.Where(draw.Game, func(g stacks.Game) bool { return quick(g) == 1 }))
	c.find("every cell is blue", draw.Shape{Size: 4, Count: 10, Blue: 100}.Game)
	// The games above already expose a wrong turn limit, which is slow to search for.
	isTurnLimit := func(m mistake.Mistake[stacks.Game]) bool { return m.Name == "off by one at turn 1000" }
	c.expose(slices.DeleteFunc(mistake.Stacks(), isTurnLimit), draw.Game)
	return c.Bytes()
}
