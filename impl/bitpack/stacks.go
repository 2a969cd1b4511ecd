package bitpack

import "github.com/boardbench/boardbench/puzzle/stacks"

func (s *solver) Stacks(dst []int, src []stacks.Game) {
	for i := range src {
		s.game.Load(&src[i])
		dst[i] = s.play()
	}
}

func (s *solver) play() int {
	for turn := 1; turn <= stacks.MaxTurns; turn++ {
		if s.game.Turn() {
			return turn
		}
	}
	return stacks.Endless
}
