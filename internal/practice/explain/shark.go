package explain

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/sys/seq"
	"github.com/boardbench/boardbench/puzzle/shark"
)

// Hunt replays the best hunt on b, which must be valid.
func Hunt(b shark.Board) Replay {
	r := Replay{
		Title:  "shark: the best hunt",
		Legend: "Each fish shows its number and direction. S is the shark, and a marked fish is within its reach.",
		Colors: "The shark's cell is outlined, and the shark is yellow when it has just moved.",
		Stage:  "Bite",
		Size:   shark.Side,
		Ground: slices.Repeat([]Ground{White}, shark.Cells),
		Frames: []Frame{{Heading: "Start", Caption: "The shark enters at row 1, column 1.", Spots: fishSpots(b, nil)}},
	}
	var eaten []string
	for i, bite := range shark.BestHunt(b) {
		r.Answer += int(bite.Eaten.Number)
		eaten = append(eaten, strconv.Itoa(int(bite.Eaten.Number)))
		arrow := fishArrow(bite.Eaten.Direction)
		where := place(bite.Cell/shark.Side+1, bite.Cell%shark.Side+1)
		sharkSpot := Spot{Cell: bite.Cell, Labels: []string{"S" + arrow}, Role: Actor}
		arrived := sharkSpot
		arrived.Moved = 1
		r.Frames = append(r.Frames, Frame{
			Heading: fmt.Sprint("Bite ", i+1),
			Caption: fmt.Sprintf("The shark eats fish %d at %s and faces %s. The score is %d.",
				bite.Eaten.Number, where, arrow, r.Answer),
			Spots: append(fishSpots(bite.Before, nil), arrived),
			Stage: i + 1,
		}, Frame{
			Heading: fmt.Sprintf("Bite %d: the fish move", i+1),
			Caption: describePrey(bite),
			Spots:   append(fishSpots(bite.After, bite.Prey()), sharkSpot),
			Stage:   i + 1,
		})
	}
	r.Verdict = fmt.Sprintf("The answer is %d: the shark eats %s. No hunt scores more, in a search of %s.",
		r.Answer, strings.Join(eaten, " + "), ui.Count(shark.Solve(b).States, "state"))
	return r
}

func describePrey(bite shark.Bite) string {
	if _, onBoard := bite.Eaten.Direction.From(bite.Cell); !onBoard {
		return "The shark faces the edge, so the hunt ends."
	}
	prey := seq.Map(bite.Prey(), func(cell int) string { return strconv.Itoa(int(bite.After[cell].Number)) })
	if len(prey) == 0 {
		return "Every cell ahead of the shark is empty, so the hunt ends."
	}
	return "The shark can reach fish " + ui.List(prey, " or ") + "."
}

func fishSpots(b shark.Board, prey []int) (spots []Spot) {
	for cell, fish := range b {
		if fish.Number == 0 {
			continue
		}
		spot := Spot{Cell: cell, Labels: []string{fmt.Sprint(fish.Number, fishArrow(fish.Direction))}}
		if slices.Contains(prey, cell) {
			spot.Role = Target
		}
		spots = append(spots, spot)
	}
	return spots
}

func fishArrow(d shark.Direction) string {
	return string([]rune("↑↖←↙↓↘→↗")[d-shark.Up])
}

func place(row, col int) string { return fmt.Sprintf("(%d,%d)", row, col) }
