package shark_test

import (
	"fmt"
	"log"
	"slices"
	"strings"
	"testing"

	"github.com/boardbench/boardbench/internal/cases/draw"
	"github.com/boardbench/boardbench/puzzle/shark"
)

// The best hunt on this board ends with three empty cells ahead of the shark.
const emptyRay = `4 5 7 4 9 2 2 5
15 7 10 5 11 6 1 7
8 6 14 3 6 8 12 7
16 4 3 1 5 5 13 5
`

func Example() {
	board, err := shark.NewReader(strings.NewReader(emptyRay), "example").Read()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(shark.Solve(board).Answer)
	// Output: 65
}

func TestDirections(t *testing.T) {
	const centre = 5
	var cells []int
	for d := shark.Up; len(cells) < 9; d = d.Turned() {
		cell, _ := d.From(centre)
		cells = append(cells, cell)
	}
	if want := []int{1, 0, 4, 8, 9, 10, 6, 2, 1}; !slices.Equal(cells, want) {
		t.Errorf("turning visits %v, want %v", cells, want)
	}
	if _, ok := shark.Right.From(3); ok {
		t.Error("the right edge wraps round")
	}
}

func TestBestHuntIsLegalAndScoresTheAnswer(t *testing.T) {
	for _, board := range draw.Many(draw.Seeded(1), 300, draw.LiveBoard) {
		hunt, score := shark.BestHunt(board), 0
		for i, bite := range hunt {
			score += int(bite.Eaten.Number)
			if i > 0 && (!slices.Contains(hunt[i-1].Prey(), bite.Cell) || hunt[i-1].After[bite.Cell] != bite.Eaten) {
				t.Fatalf("bite %d is out of reach on\n%s", i+1, board)
			}
		}
		if want := shark.Solve(board).Answer; score != want {
			t.Fatalf("the hunt scores %d, want %d, on\n%s", score, want, board)
		}
	}
}

func TestInvalidBoardsHaveNoAnswer(t *testing.T) {
	for name, corrupt := range map[string]func(*shark.Board){
		"zero":        func(b *shark.Board) { *b = shark.Board{} },
		"fish 17":     func(b *shark.Board) { b[3].Number = 17 },
		"fish twice":  func(b *shark.Board) { b[15].Number = b[0].Number },
		"direction 0": func(b *shark.Board) { b[7].Direction = 0 },
		"direction 9": func(b *shark.Board) { b[7].Direction = 9 },
	} {
		b := draw.Board(draw.Seeded(1))
		corrupt(&b)
		if b.Validate() == nil || shark.Solve(b) != (shark.Outcome{}) || shark.BestHunt(b) != nil {
			t.Errorf("%s is taken for valid", name)
		}
	}
}
