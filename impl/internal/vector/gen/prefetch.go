package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// prefetch is in assembly because Go has no load that does not wait.
func prefetch() {
	TEXT("prefetch", NOSPLIT, "func(at *uint8)")
	Pragma("noescape")
	Doc("prefetch asks for three cache lines from at on. It never faults.")
	at := Mem{Base: argument("at")}
	for line := range 3 {
		PREFETCHT1(at.Offset(64 * line))
	}
	RET()
}
