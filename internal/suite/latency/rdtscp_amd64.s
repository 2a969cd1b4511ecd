//go:build !purego

#include "textflag.h"

// func hasRDTSCP() bool
TEXT ·hasRDTSCP(SB), NOSPLIT, $0-1
	MOVL  $0x80000001, AX // every x86-64 CPU has this leaf
	CPUID
	BTL   $27, DX
	SETCS ret+0(FP)
	RET
