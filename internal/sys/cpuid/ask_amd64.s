//go:build !purego

#include "textflag.h"

// func ask(leaf uint32) (ax, bx, dx uint32)
TEXT ·ask(SB), NOSPLIT, $0-20
	MOVL leaf+0(FP), AX
	XORL CX, CX
	CPUID
	MOVL AX, ax+8(FP)
	MOVL BX, bx+12(FP)
	MOVL DX, dx+16(FP)
	RET
