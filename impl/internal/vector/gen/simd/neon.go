package simd

import "fmt"

// NEON has 32 registers of one row. R0 to R2 are for scalar work, R3 points to the
// constants, and R4 to the spilled vectors.
var NEON = &Target{
	Arch: "arm64", width: 16, registers: 32,
	pointers: []string{"R5", "R6", "R7", "R8", "R9", "R10", "R11", "R12", "R13", "R14"},

	register:   "V%s.B16",
	load:       "FMOVQ %s, F%s",
	store:      "FMOVQ F%s, %s",
	copy:       "VMOV V%s.B16, V%s.B16",
	argument:   "MOVD %s+%d(FP), %s",
	point:      "ADD $%d, %s, %s",
	setCounter: "MOVD $%d, %s",
	countDown:  "SUB $1, %[1]s\nCBNZ %[1]s, %[2]s",
	constant:   "%d(R3)",
	slot:       "%d(R4)",
	leave:      "RET",

	operations: neon{},
}

type neon struct{}

func (neon) enter(slots int) (string, int) {
	const constants = "MOVD $constants<>(SB), R3\n"
	if slots == 0 {
		return constants, 0
	}
	return constants + "ADD $16, RSP, R4\n", (slots + 1) * Width
}

var neonNames = map[operation]string{
	and: "VAND", or: "VORR", xor: "VEOR", add: "VADD", sub: "VSUB", minimum: "VUMIN", maximum: "VUMAX",
	equal: "VCMEQ", interleaveLow: "VZIP1", interleaveHigh: "VZIP2",
}

// binary makes up for the instructions that Go's assembler lacks.
func (neon) binary(op operation, a, b Vector) Vector {
	switch op {
	case less:
		return compute(instruction{text: "VCMTST {1}, {0}, {r}"}, Sub(a, b), Splat(0x80))
	case unless:
		return Choose(a, Splat(0), b)
	case lookUp:
		return compute(instruction{text: "VTBL {1}, [{0}], {r}"}, a, b)
	case lookUpLow:
		return LookUp(a, LowNibble(b))
	}
	return compute(instruction{text: neonNames[op] + " {1}, {0}, {r}"}, a, b)
}

// choose overwrites the mask rather than a constant, which would have to be copied or loaded again.
func (neon) choose(mask, yes, no Vector) Vector {
	if no.constant {
		return compute(instruction{text: "VBSL {2}, {1}, {r}", overwrites: true}, mask, yes, no)
	}
	return compute(instruction{text: "VBIT {2}, {1}, {r}", overwrites: true}, no, yes, mask)
}

func (neon) highNibble(x Vector) Vector { return compute(instruction{text: "VUSHR $4, {0}, {r}"}, x) }

func (neon) confine(indexes Vector) Vector { return indexes }

func (neon) loadTable(from Address) Vector {
	return compute(instruction{text: fmt.Sprintf("FMOVQ %s, F#r", from)})
}

func (n neon) loadTableAt(tables, offset Address) Vector {
	scalar("MOVBU %s, R0\nADD %s, R0", offset, tables.base)
	return n.loadTable(Address{"R0", tables.offset})
}

func (n neon) loadRows(first Address, _ int) Vector { return n.loadTable(first) }

func (neon) loadPairs(from Address) (firsts, seconds Vector) {
	a, b := At(from), At(from.Plane(1))
	return compute(instruction{text: "VUZP1 {1}, {0}, {r}"}, a, b), compute(instruction{text: "VUZP2 {1}, {0}, {r}"}, a, b)
}

// gather collects the bytes in two words, which leaves the vector units free for other work.
func (neon) gather(tables, indexes Address) Vector {
	for lane := range Width {
		word, entry := []string{"R1", "R2"}[lane/8], Address{"R0", tables.offset + 256*lane}
		scalar("MOVBU %s, R0\nADD %s, R0", indexes.Plus(lane), tables.base)
		if lane%8 == 0 {
			scalar("MOVBU %s, %s", entry, word)
		} else {
			scalar("MOVBU %s, R0\nORR R0<<%d, %s", entry, lane%8*8, word)
		}
	}
	return compute(instruction{text: "FMOVD R1, F#r\nVMOV R2, V#r.D[1]"})
}

// storeBits gives each lane its bit's weight, and adds neighbours until two bytes are left.
func (neon) storeBits(to Address, mask Vector) {
	sums := And(mask, Table(func(lane int) byte { return 1 << (lane % 8) }))
	for range 3 {
		sums = compute(instruction{text: "VADDP {0}, {0}, {r}"}, sums)
	}
	record(instruction{text: fmt.Sprintf("VMOV V#0.H[0], R0\nMOVH R0, %s", to), operands: []Vector{sums}})
}

func (neon) copyPair(to, from Address) { scalar("MOVHU %s, R0\nMOVH R0, %s", from, to) }
func (neon) prefetch(at Address)       { scalar("PRFM %s, PLDL1KEEP", at) }
