package stacks_test

import (
	"fmt"
	"log"
	"slices"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/cases/draw"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// Four pieces in a row all face right, and the third cell is red.
const inARow = `4 4
0 0 1 0
0 0 0 0
0 0 0 0
0 0 0 0
1 1 1
1 2 1
1 3 1
1 4 1
`

func Example() {
	game, err := stacks.NewReader(strings.NewReader(inARow), "example").Read()
	if err != nil {
		log.Fatal(err)
	}
	for move := range stacks.Moves(game) {
		fmt.Println("piece", move.Piece+1, "to", move.To, "making", move.After.Stack(move.To))
	}
	fmt.Println("the answer is", stacks.Solve(game).Answer)
	// Output:
	// piece 1 to {1 2} making [1 0]
	// piece 2 to {1 3} making [2 0 1]
	// piece 3 to {1 4} making [3 2 0 1]
	// the answer is 1
}

func TestAPieceBlockedBothWaysKeepsItsReversal(t *testing.T) {
	game := draw.Shape{Size: 4, Count: 4, Blue: 100}.Game(draw.Seeded(1))
	moves := slices.Collect(stacks.Moves(game))
	want := stacks.Piece{Cell: game.Pieces[0].Cell, Direction: game.Pieces[0].Direction.Reversed()}
	if first := moves[0]; !first.Bounced || first.Moved != 0 || first.After.Pieces[0] != want {
		t.Errorf("the first move is %+v", first)
	}
	wantOutcome := stacks.Outcome{Answer: stacks.Endless, Turns: 1000, Moves: 4000}
	if got := stacks.Solve(game); got != wantOutcome {
		t.Errorf("got %+v, want %+v", got, wantOutcome)
	}
}

func TestInvalidGamesHaveNoAnswer(t *testing.T) {
	for name, corrupt := range map[string]func(*stacks.Game){
		"zero":          func(g *stacks.Game) { *g = stacks.Game{} },
		"size 13":       func(g *stacks.Game) { g.Size = 13 },
		"11 pieces":     func(g *stacks.Game) { g.Count = 11 },
		"colour 3":      func(g *stacks.Game) { g.Colors[11][11] = 3 },
		"row 0":         func(g *stacks.Game) { g.Pieces[9].Cell.Row = 0 },
		"column 13":     func(g *stacks.Game) { g.Pieces[9].Cell.Col = 13 },
		"direction 5":   func(g *stacks.Game) { g.Pieces[0].Direction = 5 },
		"two on a cell": func(g *stacks.Game) { g.Pieces[9].Cell = g.Pieces[0].Cell },
	} {
		g := draw.LargeGame(draw.Seeded(1))
		corrupt(&g)
		if g.Validate() == nil || stacks.Solve(g) != (stacks.Outcome{}) || g.String() == "" {
			t.Errorf("%s is taken for valid", name)
		}
	}
}
