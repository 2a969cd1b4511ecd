package mistake

import (
	"slices"

	"github.com/boardbench/boardbench/puzzle/stacks"
)

// Stacks returns the known mistakes in the stacks puzzle.
func Stacks() []Mistake[stacks.Game] {
	const (
		exactly, exactlyRule = "== 4 in place of >= 4", "two stacks can join into five or six, which also ends the game"
		bounce, bounceRule   = "the end not checked after a bounce", "a move made after turning round can end the game too"
		carried, carriedRule = "carried pieces turning too", "only the mover turns round; those on top keep their directions"
		limit, limitRule     = "off by one at turn 1000", "1000 is a valid answer, and 1001 is -1"
	)
	return []Mistake[stacks.Game]{
		player{exactlyFour: true}.named(exactly, exactlyRule),
		player{exactlyFour: true, checksBoard: true}.named(exactly, exactlyRule),
		player{checksAfterTurn: true}.named("the end checked only after the turn", "the game ends in mid-turn, before the stack can split again"),
		player{bounceUnchecked: true}.named(bounce, bounceRule),
		player{bounceUnchecked: true, checksBoard: true}.named(bounce, bounceRule),
		player{bounceIgnoresRed: true}.named("red ignored after a bounce", "white and red apply to the move made after turning round"),
		player{redReversesAll: true}.named("red reversing the destination too", "only the moved pieces are reversed"),
		player{blockedTurnsBack: true}.named("the reversal lost when blocked twice", "a piece blocked both ways stays, facing the new way"),
		player{carriedReverse: true}.named(carried, carriedRule),
		player{carriedFollow: true}.named(carried, carriedRule),
		player{onlyBottom: true}.named("only the bottom piece moving", "every piece moves in its turn, wherever it is in a stack"),
		player{extraTurns: -1}.named(limit, limitRule),
		player{extraTurns: 1}.named(limit, limitRule),
	}
}

// A player's zero value follows the rules.
type player struct {
	exactlyFour, checksAfterTurn, bounceUnchecked bool
	checksBoard                                   bool // rather than the mover's cell: no mistake by itself
	bounceIgnoresRed, redReversesAll              bool
	blockedTurnsBack, onlyBottom                  bool
	carriedReverse, carriedFollow                 bool
	extraTurns                                    int
}

func (p player) named(name, rule string) Mistake[stacks.Game] {
	return Mistake[stacks.Game]{name, rule, p.play}
}

type board struct {
	stacks.Game
	piles [stacks.MaxSize + 1][stacks.MaxSize + 1][]int
}

func (b *board) pileOf(i int) *[]int { return &b.piles[b.Pieces[i].Cell.Row][b.Pieces[i].Cell.Col] }

func (p player) play(g stacks.Game) int {
	b := &board{Game: g}
	for i := range int(g.Count) {
		*b.pileOf(i) = []int{i}
	}
	for turn := 1; turn <= stacks.MaxTurns+p.extraTurns; turn++ {
		for i := range int(g.Count) {
			bounced := p.move(b, i)
			if p.checksAfterTurn && i < int(g.Count)-1 || p.bounceUnchecked && bounced {
				continue
			}
			if p.ended(b, i) {
				return turn
			}
		}
	}
	return stacks.Endless
}

func (p player) ended(b *board, mover int) bool {
	from, to := mover, mover+1
	if p.checksBoard || p.checksAfterTurn {
		from, to = 0, int(b.Count)
	}
	for i := from; i < to; i++ {
		if height := len(*b.pileOf(i)); height == stacks.EndHeight || height > stacks.EndHeight && !p.exactlyFour {
			return true
		}
	}
	return false
}

func (p player) move(b *board, i int) (bounced bool) {
	mover, source := &b.Pieces[i], b.pileOf(i)
	level := slices.Index(*source, i)
	if p.onlyBottom && level > 0 {
		return false
	}
	moved := (*source)[level:]
	if bounced = b.ColorAt(mover.Direction.From(mover.Cell)) == stacks.Blue; bounced {
		p.turnRound(b, moved)
	}
	to := mover.Direction.From(mover.Cell)
	if b.ColorAt(to) == stacks.Blue {
		if p.blockedTurnsBack {
			p.turnRound(b, moved)
		}
		return bounced
	}

	red := b.ColorAt(to) == stacks.Red && (!bounced || !p.bounceIgnoresRed)
	if red && !p.redReversesAll {
		slices.Reverse(moved)
	}
	for _, j := range moved {
		b.Pieces[j].Cell = to
	}
	target := b.pileOf(i)
	*source, *target = (*source)[:level], append(*target, moved...)
	if red && p.redReversesAll {
		slices.Reverse(*target)
	}
	return bounced
}

func (p player) turnRound(b *board, moved []int) {
	mover := &b.Pieces[moved[0]]
	mover.Direction = mover.Direction.Reversed()
	for _, j := range moved[1:] {
		switch carried := &b.Pieces[j]; {
		case p.carriedReverse:
			carried.Direction = carried.Direction.Reversed()
		case p.carriedFollow:
			carried.Direction = mover.Direction
		}
	}
}
