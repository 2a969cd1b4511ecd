package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// transpose flips a 16×16 matrix of bytes in each half of sixteen vectors. It
// works on four at a time, through sixteen vectors of memory at spill.
func transpose(row func(i int) Op, spill Mem, column func(i int, v VecVirtual)) {
	for group := range 4 {
		in := [4]Op{row(4 * group), row(4*group + 1), row(4*group + 2), row(4*group + 3)}
		for i, v := range interleave(in, VPUNPCKLBW, VPUNPCKHBW, VPUNPCKLWD, VPUNPCKHWD) {
			store(spill.Offset((4*i+group)*width), v)
		}
	}
	for group := range 4 {
		var in [4]Op
		for i := range in {
			in[i] = load(spill.Offset((4*group + i) * width))
		}
		for i, v := range interleave(in, VPUNPCKLDQ, VPUNPCKHDQ, VPUNPCKLQDQ, VPUNPCKHQDQ) {
			column(4*group+i, v)
		}
	}
}

// interleave zips four vectors: first in pairs, then the pairs at twice the element size.
func interleave(in [4]Op, low, high, wideLow, wideHigh func(...Op)) [4]VecVirtual {
	low01, high01 := binaryOp(low)(in[0], in[1]), binaryOp(high)(in[0], in[1])
	low23, high23 := binaryOp(low)(in[2], in[3]), binaryOp(high)(in[2], in[3])
	return [4]VecVirtual{
		binaryOp(wideLow)(low01, low23), binaryOp(wideHigh)(low01, low23),
		binaryOp(wideLow)(high01, high23), binaryOp(wideHigh)(high01, high23),
	}
}
