package ladder

import (
	"github.com/boardbench/boardbench/impl/internal/packed"
	"github.com/boardbench/boardbench/impl/internal/vector"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

// lanes is cycles with a game in each lane. It differs from avx2 and neon by keeping the marks.
type lanes struct{ table vector.Table }

func (l *lanes) Stacks(dst []int, src []stacks.Game) {
	l.seatAll(dst, src)
	for l.table.Playing() > 0 {
		l.playRound(dst)
	}
}

func (l *lanes) seatAll(dst []int, src []stacks.Game) {
	for next := 0; next < len(src); {
		if l.table.Full() {
			l.playRound(dst)
		}
		next += l.table.SeatInOrder(src, next)
	}
}

func (l *lanes) playRound(dst []int) {
	l.table.PlayRound(dst)
	l.table.DropRepeats(dst)
}

// handover is lanes until most of them are idle, and then memo.
type handover struct {
	lanes
	game    packed.Game
	history packed.History
}

func (h *handover) Stacks(dst []int, src []stacks.Game) {
	h.seatAll(dst, src)
	for h.table.ServesMoreThan(vector.ScalarGames) {
		h.playRound(dst)
	}
	for h.table.Playing() > 0 {
		index, played := h.table.Evict(&h.game, src)
		dst[index], _, _ = h.history.Finish(&h.game, played)
	}
}
