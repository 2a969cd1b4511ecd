package shark

// An Outcome is the answer to a board and the work that a full search takes.
type Outcome struct {
	Answer int // the largest possible sum of eaten fish
	States int // the bites in all possible hunts, each counted once
}

// Solve tries every hunt, following the rules to the letter. It is written to
// be plainly right rather than fast. An invalid board has the zero Outcome.
func Solve(b Board) Outcome {
	if b.Validate() != nil {
		return Outcome{}
	}
	return search(bite(b, 0))
}

// BestHunt returns the bites of a hunt with the highest score, preferring
// nearer prey among equals. An invalid board has none.
func BestHunt(b Board) []Bite {
	if b.Validate() != nil {
		return nil
	}
	hunt := []Bite{bite(b, 0)}
	for {
		last := hunt[len(hunt)-1]
		var best Bite
		bestScore := 0
		for _, cell := range last.Prey() {
			next := bite(last.After, cell)
			if score := search(next).Answer; score > bestScore {
				best, bestScore = next, score
			}
		}
		if bestScore == 0 {
			return hunt
		}
		hunt = append(hunt, best)
	}
}

// A Bite is one step of a hunt: the shark eats, and then the fish move.
type Bite struct {
	Cell   int   // where the shark now is
	Eaten  Fish  // the shark takes its direction
	Before Board // the living fish before they move
	After  Board // and afterwards
}

// Prey returns the cells on which the shark can bite next, nearest first.
func (b Bite) Prey() []int {
	var cells []int
	ahead := b.Eaten.Direction.From
	for cell, ok := ahead(b.Cell); ok && cell != b.Cell; cell, ok = ahead(cell) {
		if b.After[cell].Number != 0 {
			cells = append(cells, cell)
		}
	}
	return cells
}

func search(b Bite) Outcome {
	var rest Outcome
	for _, cell := range b.Prey() {
		branch := search(bite(b.After, cell))
		rest.Answer = max(rest.Answer, branch.Answer)
		rest.States += branch.States
	}
	return Outcome{Answer: int(b.Eaten.Number) + rest.Answer, States: 1 + rest.States}
}

func bite(b Board, shark int) Bite {
	eaten := b[shark]
	b[shark] = Fish{}
	before := b
	for number := uint8(1); number <= Cells; number++ {
		for cell := range b {
			if b[cell].Number == number {
				b.swim(cell, shark)
				break
			}
		}
	}
	return Bite{Cell: shark, Eaten: eaten, Before: before, After: b}
}

// swim moves the fish on cell. It always finds a way, because even a corner
// has three neighbours and the shark blocks only one.
func (b *Board) swim(cell, shark int) {
	for fish := &b[cell]; ; fish.Direction = fish.Direction.Turned() {
		if next, ok := fish.Direction.From(cell); ok && next != shark {
			b[cell], b[next] = b[next], b[cell]
			return
		}
	}
}
