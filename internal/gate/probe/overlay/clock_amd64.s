//go:build ignore

#include "textflag.h"

DATA ·virtualClockGettime(SB)/8, $virtual<>(SB)
GLOBL ·virtualClockGettime(SB), NOPTR, $8

// int virtual(clockid_t DI, struct timespec *SI) follows the C calling convention.
TEXT virtual<>(SB), NOSPLIT|NOFRAME, $0
	// Three pushes also align the stack for the call.
	PUSHQ BX
	PUSHQ R12
	PUSHQ R13
	MOVQ  DI, R12
	MOVQ  SI, R13

retry:
	MOVQ  ·Page(SB), AX
	MOVQ  (AX), BX                     // Page.Stopped
	MOVQ  R12, DI
	MOVQ  R13, SI
	MOVQ  ·realClockGettime(SB), AX
	TESTQ AX, AX
	JZ    syscall
	CALL  AX

subtract:
	// The reading belongs to another total if the process was stopped meanwhile.
	MOVQ ·Page(SB), AX
	CMPQ BX, (AX)
	JNE  retry
	MOVL BX, CX                        // nanoseconds
	SHRQ $32, BX                       // seconds
	SUBQ CX, 8(R13)
	JGE  seconds
	ADDQ $1000000000, 8(R13)
	INCQ BX

seconds:
	SUBQ BX, (R13)
	XORL AX, AX
	POPQ R13
	POPQ R12
	POPQ BX
	RET

syscall:
	MOVL $228, AX                      // SYS_clock_gettime
	SYSCALL
	JMP  subtract
