package mistake

import (
	"slices"

	"github.com/boardbench/boardbench/puzzle/shark"
)

// Shark returns the known mistakes in the shark puzzle.
func Shark() []Mistake[shark.Board] {
	lost := func(counts func(ray, prey int) bool) Mistake[shark.Board] {
		return sharkRules{counts: counts}.named("the score lost on an empty ray",
			"a hunt also ends, and counts, when the cells ahead are on the board but empty")
	}
	return []Mistake[shark.Board]{
		sharkRules{clockwise: true}.named("turning clockwise",
			"a blocked fish turns counter-clockwise, to the next direction number"),
		sharkRules{forgetsTurn: true}.named("a turn not kept", "a fish keeps the direction that it turned to"),
		sharkRules{stopsAtEmpty: true}.named("stopping at an empty cell", "the shark passes over empty cells"),
		sharkRules{twoSteps: true}.named("at most two steps", "the shark may go three cells"),
		sharkRules{greedy: true}.named("greedy choice", "the biggest fish ahead is not always the best: try each"),
		sharkRules{emptyBlocks: true}.named("empty cells blocking fish", "a fish may move to an empty cell"),
		lost(func(ray, _ int) bool { return ray == 0 }),
		lost(func(ray, _ int) bool { return ray < 3 }),
		lost(func(ray, prey int) bool { return ray == 0 || prey > 0 }),
		lost(func(ray, prey int) bool { return ray < 3 || prey > 0 }),
	}
}

// sharkRules selects misreadings of the rules. The zero value is the correct rules.
type sharkRules struct {
	clockwise, forgetsTurn, emptyBlocks bool
	stopsAtEmpty, twoSteps, greedy      bool

	// counts says whether the score so far is recorded, given the cells and the fish ahead.
	counts func(ray, prey int) bool
}

func (r sharkRules) named(name, rule string) Mistake[shark.Board] {
	return Mistake[shark.Board]{name, rule, func(b shark.Board) int { return r.hunt(b, 0, 0) }}
}

func (r sharkRules) hunt(b shark.Board, at, score int) (best int) {
	eaten := b[at]
	b[at] = shark.Fish{}
	score += int(eaten.Number)
	for number := uint8(1); number <= shark.Cells; number++ {
		if cell := slices.IndexFunc(b[:], func(f shark.Fish) bool { return f.Number == number }); cell >= 0 {
			r.swim(&b, cell, at)
		}
	}

	var prey []int
	ray := 0
	for cell, ok := eaten.Direction.From(at); ok; cell, ok = eaten.Direction.From(cell) {
		ray++
		if r.twoSteps && ray > 2 || r.stopsAtEmpty && b[cell].Number == 0 {
			break
		}
		if b[cell].Number != 0 {
			prey = append(prey, cell)
		}
	}
	if r.greedy && len(prey) > 0 {
		prey = []int{slices.MaxFunc(prey, func(i, j int) int { return int(b[i].Number) - int(b[j].Number) })}
	}
	if r.counts == nil || r.counts(ray, len(prey)) {
		best = score
	}
	for _, cell := range prey {
		best = max(best, r.hunt(b, cell, score))
	}
	return best
}

func (r sharkRules) swim(b *shark.Board, cell, sharkCell int) {
	d := b[cell].Direction
	for range 8 {
		if next, ok := d.From(cell); ok && next != sharkCell && (!r.emptyBlocks || b[next].Number != 0) {
			if !r.forgetsTurn {
				b[cell].Direction = d
			}
			b[cell], b[next] = b[next], b[cell]
			return
		}
		if r.clockwise {
			d = (d+6)%8 + 1
		} else {
			d = d.Turned()
		}
	}
}
