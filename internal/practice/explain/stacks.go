package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/sys/seq"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// Turns is a range of turns. The zero value is the whole game: up to the
// game's end, or its first return to an earlier position.
type Turns struct {
	First, Last int
	Brief       bool // with no range, leave out the middle of a long game
}

// briefMoves is the most moves that a brief replay shows in full.
const briefMoves = 40

// Game replays g, which must be valid.
func Game(g stacks.Game, turns Turns) (Replay, error) {
	moves := slices.Collect(stacks.Moves(g))
	r := Replay{
		Title: fmt.Sprintf("stacks: %d pieces on a %d×%[2]d board", g.Count, g.Size),
		Legend: "Each piece shows its number and direction. " +
			"Places are (row,column), and stacks are listed from the bottom up.",
		Colors: "Red reverses the pieces that land on it. " +
			"Blue, which is striped, turns the mover round, as the edge does. " +
			"The mover's cell is outlined, and the pieces that have just moved are yellow. " +
			"A stack too tall for its cell shows only its top piece, and is listed below the board.",
		Stage: "Turn",
		Size:  int(g.Size),
	}
	grounds := []Ground{stacks.White: White, stacks.Red: Red, stacks.Blue: Blue}
	for row := range g.Size {
		for _, color := range g.Colors[row][:g.Size] {
			r.Ground = append(r.Ground, grounds[color])
		}
	}
	var start stacks.Position
	copy(start.Pieces[:], g.Pieces[:g.Count])
	decidingTurn := r.conclude(g, start, moves)

	first := max(turns.First, 1)
	last := cmp.Or(turns.Last, decidingTurn)
	if lastPlayed := moves[len(moves)-1].Turn; first > lastPlayed {
		return Replay{}, fmt.Errorf("the game has no turn %d: its last is %d", first, lastPlayed)
	}
	if first == 1 {
		r.Frames = append(r.Frames, Frame{
			Heading: "Start",
			Caption: "No piece has moved yet.",
			Spots:   pieceSpots(g, stacks.Move{After: start}),
		})
	} else {
		previous := moves[(first-1)*int(g.Count)-1]
		r.Frames = append(r.Frames, Frame{
			Heading: fmt.Sprint("After turn ", first-1),
			Spots:   pieceSpots(g, stacks.Move{After: previous.After}),
			Stage:   first - 1,
		})
	}
	abridged := turns.Brief && turns.Last == 0 && last*int(g.Count) > briefMoves
	for _, move := range moves {
		switch {
		case move.Turn < first || move.Turn > last:
		case !abridged || move.Turn == 1 || move.Turn >= last-1:
			r.Frames = append(r.Frames, Frame{
				Heading: fmt.Sprintf("Turn %d, piece %d", move.Turn, move.Piece+1),
				Caption: describeMove(g, move),
				Spots:   pieceSpots(g, move),
				Stage:   move.Turn,
			})
		case move.Turn == 2 && move.Piece == 0:
			r.Frames = append(r.Frames, Frame{
				Heading: fmt.Sprintf("Turns 2 to %d are left out", last-2),
				Caption: fmt.Sprintf("To see them, give --turns 2-%d.", last-2),
			})
		}
	}
	return r, nil
}

// conclude sets r's answer and verdict, and returns the turn that proves it.
func (r *Replay) conclude(g stacks.Game, start stacks.Position, moves []stacks.Move) (turn int) {
	if last := moves[len(moves)-1]; last.Height >= stacks.EndHeight {
		r.Answer = last.Turn
		r.Verdict = fmt.Sprintf("The answer is %d: in that turn, piece %d makes a stack of %d on %s.",
			last.Turn, last.Piece+1, last.Height, placeOf(last.To))
		return last.Turn
	}
	r.Answer = stacks.Endless
	seen := map[stacks.Position]int{start: 0}
	for _, move := range moves {
		if move.Piece != int(g.Count)-1 {
			continue
		}
		if earlier, ok := seen[move.After]; ok {
			when := "at the start"
			if earlier > 0 {
				when = fmt.Sprint("after turn ", earlier)
			}
			const verdict = "The answer is -1: after turn %d every piece has the place, level and direction " +
				"that it had %s, so the game repeats every %s for ever."
			r.Verdict = fmt.Sprintf(verdict, move.Turn, when, ui.Count(move.Turn-earlier, "turn"))
			return move.Turn
		}
		seen[move.After] = move.Turn
	}
	r.Verdict = "The answer is -1: no cell holds four pieces within the limit of 1000 turns."
	if late := stacks.SolveWithin(g, 2*stacks.MaxTurns).Answer; late != stacks.Endless {
		r.Verdict += fmt.Sprintf(" Without the limit, the game would end in turn %d.", late)
	}
	return stacks.MaxTurns
}

func describeMove(g stacks.Game, m stacks.Move) string {
	facing := m.After.Pieces[m.Piece].Direction
	obstacle := func(d stacks.Direction) string {
		if c := d.From(m.From); min(c.Row, c.Col) < 1 || max(c.Row, c.Col) > g.Size {
			return "the edge"
		}
		return "blue"
	}
	text := fmt.Sprintf("Piece %d ", m.Piece+1)
	if m.Bounced {
		text += fmt.Sprintf("faces %s, turns round to %s and ", obstacle(facing.Reversed()), pieceArrow(facing))
	}
	if m.Moved == 0 {
		return text + fmt.Sprintf("faces %s, so it stays on %s.", obstacle(facing), placeOf(m.From))
	}

	stack := m.After.Stack(m.To)
	under, moved := stack[:len(stack)-m.Moved], stack[len(stack)-m.Moved:]
	text += fmt.Sprintf("moves from %s to %s", placeOf(m.From), placeOf(m.To))
	if m.Moved > 1 {
		carried := slices.DeleteFunc(slices.Clone(moved), func(i int) bool { return i == m.Piece })
		text += ", carrying " + numbers(carried, " and ")
	}
	if len(under) > 0 {
		text += ", onto " + numbers(under, " and ")
	}
	text += "."
	if m.Reversed && m.Moved > 1 {
		text += " Red reverses the moved pieces to " + numbers(moved, ", ") + "."
	}
	if m.Height >= stacks.EndHeight {
		text += fmt.Sprintf(" That makes %d, and the game ends.", m.Height)
	}
	return text
}

func numbers(pieces []int, lastSeparator string) string {
	return ui.List(seq.Map(pieces, func(i int) string { return strconv.Itoa(i + 1) }), lastSeparator)
}

func pieceSpots(g stacks.Game, m stacks.Move) (spots []Spot) {
	p := m.After
	for i, bottom := range p.Pieces[:g.Count] {
		if p.Levels[i] > 0 {
			continue
		}
		spot := Spot{Cell: int(bottom.Cell.Row-1)*int(g.Size) + int(bottom.Cell.Col-1)}
		for _, j := range p.Stack(bottom.Cell) {
			spot.Labels = append(spot.Labels, fmt.Sprint(j+1, pieceArrow(p.Pieces[j].Direction)))
		}
		if bottom.Cell == m.To {
			spot.Role, spot.Moved = Actor, m.Moved
		}
		spots = append(spots, spot)
	}
	return spots
}

func pieceArrow(d stacks.Direction) string { return string([]rune("→←↑↓")[d-stacks.Right]) }

func placeOf(c stacks.Cell) string { return place(int(c.Row), int(c.Col)) }
