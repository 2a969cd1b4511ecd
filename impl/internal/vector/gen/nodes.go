package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// nodeParams are the first parameters of both shark kernels: a window on each
// array of the frontier.
const nodeParams = "fish *[96][16]uint8, hunter, score *[96]uint8, board *[96]int"

// nodes addresses those arrays.
type nodes struct{ fish, hunter, score, board Mem }

func loadNodes() nodes {
	return nodes{
		fish:   Mem{Base: argument("fish")},
		hunter: Mem{Base: argument("hunter")},
		score:  Mem{Base: argument("score")},
		board:  Mem{Base: argument("board")},
	}
}

// fishOf addresses the fish of node i. x86 cannot scale an index by 16.
func (n nodes) fishOf(i Register) Mem {
	twice := GP64()
	LEAQ(Mem{Base: i, Index: i, Scale: 1}, twice)
	return n.fish.Idx(twice, 8)
}
