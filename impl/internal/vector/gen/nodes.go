package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// The frontier is a plane for each byte of a node, as frontier.go describes it.
const (
	nodesType = "*[20][1728]uint8"
	planeSize = 1728
)

// nodes addresses one node in each plane.
type nodes struct{ Mem }

// loadNodes returns node at, given the parameters nodes and at.
func loadNodes() nodes {
	base := argument("nodes")
	ADDQ(argument("at"), base)
	return nodes{Mem{Base: base}}
}

func (n nodes) fish(i int) Mem { return n.Offset(i * planeSize) }
func (n nodes) hunter() Mem    { return n.fish(numFish) }
func (n nodes) score() Mem     { return n.fish(numFish + 1) }
func (n nodes) boardLow() Mem  { return n.fish(numFish + 2) }
func (n nodes) boardHigh() Mem { return n.fish(numFish + 3) }
