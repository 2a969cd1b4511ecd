//go:build ignore

#include "textflag.h"

DATA ·virtualClockGettime(SB)/8, $virtual<>(SB)
GLOBL ·virtualClockGettime(SB), NOPTR, $8

// int virtual(clockid_t R0, struct timespec *R1) follows the C calling convention.
// It keeps the return address, both arguments and Page.Stopped on the stack.
TEXT virtual<>(SB), NOSPLIT|NOFRAME, $0
	SUB  $32, RSP
	MOVD R30, 0(RSP)
	STP  (R0, R1), 16(RSP)

retry:
	MOVD ·Page(SB), R2
	LDAR (R2), R3
	MOVD R3, 8(RSP)
	LDP  16(RSP), (R0, R1)
	MOVD ·realClockGettime(SB), R2
	CBZ  R2, syscall
	BL   (R2)

subtract:
	// The reading belongs to another total if the process was stopped meanwhile.
	MOVD  ·Page(SB), R2
	LDAR  (R2), R2
	MOVD  8(RSP), R3
	CMP   R2, R3
	BNE   retry
	MOVD  24(RSP), R1
	LDP   (R1), (R4, R5)
	MOVWU R3, R2                       // nanoseconds
	SUB   R3>>32, R4                   // seconds
	SUBS  R2, R5
	BGE   done
	MOVD  $1000000000, R2
	ADD   R2, R5
	SUB   $1, R4

done:
	STP  (R4, R5), (R1)
	MOVD ZR, R0
	MOVD 0(RSP), R30
	ADD  $32, RSP
	RET

syscall:
	MOVD $113, R8                      // SYS_clock_gettime
	SVC
	B    subtract
