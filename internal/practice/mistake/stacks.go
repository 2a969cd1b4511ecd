package mistake

import (
	"slices"

	"github.com/boardbench/boardbench/puzzle/stacks"
)

// Stacks returns the known mistakes in the stacks puzzle.
func Stacks() []Mistake[stacks.Game] {
	const (
		exactly     = "== 4 in place of >= 4"
		exactlyRule = "two stacks can join into five or six, which also ends the game"
		bounce      = "the end not checked after a bounce"
		bounceRule  = "a move made after turning round can end the game too"
		carried     = "carried pieces turning too"
		carriedRule = "only the mover turns round; those on top keep their directions"
		limit       = "off by one at turn 1000"
		limitRule   = "1000 is a valid answer, and 1001 is -1"
	)
	return []Mistake[stacks.Game]{
		stacksRules{exactlyFour: true}.named(exactly, exactlyRule),
		stacksRules{exactlyFour: true, checksBoard: true}.named(exactly, exactlyRule),
		stacksRules{checksAfterTurn: true}.named("the end checked only after the turn",
			"the game ends in mid-turn, before the stack can split again"),
		stacksRules{bounceUnchecked: true}.named(bounce, bounceRule),
		stacksRules{bounceUnchecked: true, checksBoard: true}.named(bounce, bounceRule),
		stacksRules{bounceIgnoresRed: true}.named("red ignored after a bounce",
			"white and red apply to the move made after turning round"),
		stacksRules{redReversesAll: true}.named("red reversing the destination too",
			"only the moved pieces are reversed"),
		stacksRules{blockedTurnsBack: true}.named("the reversal lost when blocked twice",
			"a piece blocked both ways stays, facing the new way"),
		stacksRules{carriedReverse: true}.named(carried, carriedRule),
		stacksRules{carriedFollow: true}.named(carried, carriedRule),
		stacksRules{onlyBottom: true}.named("only the bottom piece moving",
			"every piece moves in its turn, wherever it is in a stack"),
		stacksRules{extraTurns: -1}.named(limit, limitRule),
		stacksRules{extraTurns: 1}.named(limit, limitRule),
	}
}

// stacksRules selects misreadings of the rules. The zero value is the correct rules.
type stacksRules struct {
	exactlyFour, checksAfterTurn, bounceUnchecked bool
	checksBoard                                   bool // rather than the mover's cell: no mistake by itself
	bounceIgnoresRed, redReversesAll              bool
	blockedTurnsBack, onlyBottom                  bool
	carriedReverse, carriedFollow                 bool
	extraTurns                                    int
}

func (r stacksRules) named(name, rule string) Mistake[stacks.Game] {
	return Mistake[stacks.Game]{name, rule, r.play}
}

type board struct {
	stacks.Game
	piles [stacks.MaxSize + 1][stacks.MaxSize + 1][]int
}

func (b *board) pileOf(i int) *[]int { return &b.piles[b.Pieces[i].Cell.Row][b.Pieces[i].Cell.Col] }

func (r stacksRules) play(g stacks.Game) int {
	b := &board{Game: g}
	for i := range int(g.Count) {
		*b.pileOf(i) = []int{i}
	}
	for turn := 1; turn <= stacks.MaxTurns+r.extraTurns; turn++ {
		for i := range int(g.Count) {
			bounced := r.move(b, i)
			if r.checksAfterTurn && i < int(g.Count)-1 || r.bounceUnchecked && bounced {
				continue
			}
			if r.ended(b, i) {
				return turn
			}
		}
	}
	return stacks.Endless
}

func (r stacksRules) ended(b *board, mover int) bool {
	from, to := mover, mover+1
	if r.checksBoard || r.checksAfterTurn {
		from, to = 0, int(b.Count)
	}
	for i := from; i < to; i++ {
		height := len(*b.pileOf(i))
		if height == stacks.EndHeight || height > stacks.EndHeight && !r.exactlyFour {
			return true
		}
	}
	return false
}

func (r stacksRules) move(b *board, i int) (bounced bool) {
	mover, source := &b.Pieces[i], b.pileOf(i)
	level := slices.Index(*source, i)
	if r.onlyBottom && level > 0 {
		return false
	}
	moved := (*source)[level:]
	bounced = b.ColorAt(mover.Direction.From(mover.Cell)) == stacks.Blue
	if bounced {
		r.turnRound(b, moved)
	}
	to := mover.Direction.From(mover.Cell)
	if b.ColorAt(to) == stacks.Blue {
		if r.blockedTurnsBack {
			r.turnRound(b, moved)
		}
		return bounced
	}

	red := b.ColorAt(to) == stacks.Red && (!bounced || !r.bounceIgnoresRed)
	if red && !r.redReversesAll {
		slices.Reverse(moved)
	}
	for _, j := range moved {
		b.Pieces[j].Cell = to
	}
	target := b.pileOf(i)
	*source = (*source)[:level]
	*target = append(*target, moved...)
	if red && r.redReversesAll {
		slices.Reverse(*target)
	}
	return bounced
}

func (r stacksRules) turnRound(b *board, moved []int) {
	mover := &b.Pieces[moved[0]]
	mover.Direction = mover.Direction.Reversed()
	for _, j := range moved[1:] {
		switch carried := &b.Pieces[j]; {
		case r.carriedReverse:
			carried.Direction = carried.Direction.Reversed()
		case r.carriedFollow:
			carried.Direction = mover.Direction
		}
	}
}
