package simd

import "fmt"

// NEON has 32 registers of one row. R0 to R2 are for scalar work, R3 points to the
// constants, and R4 to the spilled vectors.
var NEON = &Target{
	Arch:      "arm64",
	width:     16,
	registers: 32,
	pointers:  []string{"R5", "R6", "R7", "R8", "R9", "R10", "R11", "R12", "R13", "R14"},

	register:     "V%s.B16",
	load:         "FMOVQ %s, F%s",
	store:        "FMOVQ F%s, %s",
	storeRow:     "FMOVQ F%s, %s",
	copy:         "VMOV V%s.B16, V%s.B16",
	loadArgument: "MOVD %s+%d(FP), %s",
	addOffset:    "ADD $%d, %s, %s",
	addressOf:    "MOVD $%s, %s",
	loadByte:     "MOVBU %s, %s",
	loadUint16:   "MOVHU %s, %s",
	mask:         "AND $%d, %s",
	multiplyAdd:  "MOVD $%d, R0\nMADD R0, %[2]s, %[3]s, %[3]s",
	setCounter:   "MOVD $%d, %s",
	countDown:    "SUB $1, %[1]s\nCBNZ %[1]s, %[2]s",
	addByte:      "MOVBU %s, R0\nADD R0, %s",
	jumpIfAtMost: "CMP %[2]s, %[1]s\nBLS %[3]s",
	constant:     "%d(R3)",
	slot:         "%d(R4)",
	epilogue:     "RET",

	operations: neon{},
}

type neon struct{}

func (neon) prologue(slots int) (string, int) {
	const constants = "MOVD $constants<>(SB), R3\n"
	if slots == 0 {
		return constants, 0
	}
	return constants + "ADD $16, RSP, R4\n", (slots + 1) * Width
}

var neonNames = map[operation]string{
	and:            "VAND",
	or:             "VORR",
	xor:            "VEOR",
	add:            "VADD",
	sub:            "VSUB",
	minimum:        "VUMIN",
	maximum:        "VUMAX",
	equal:          "VCMEQ",
	interleaveLow:  "VZIP1",
	interleaveHigh: "VZIP2",
}

// binary emulates the instructions that Go's assembler lacks.
func (n neon) binary(op operation, a, b Vector) Vector {
	switch op {
	case less:
		return n.topBitAsMask(Sub(a, b))
	case andNot:
		return Choose(a, Splat(0), b)
	case lookUp:
		return compute(instruction{text: "VTBL {1}, [{0}], {r}"}, a, b)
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

func (neon) topBitAsMask(x Vector) Vector {
	return compute(instruction{text: "VCMTST {1}, {0}, {r}"}, x, Splat(0x80))
}

func (neon) highNibble(x Vector) Vector { return compute(instruction{text: "VUSHR $4, {0}, {r}"}, x) }

func (neon) wrapIndexes(indexes Vector) Vector { return LowNibble(indexes) }

func (neon) limitIndexes(indexes Vector) Vector { return indexes }

func (neon) slide(a, b Vector, bytes int) Vector {
	return compute(instruction{text: fmt.Sprintf("VEXT $%d, {1}, {0}, {r}", bytes)}, a, b)
}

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
	firsts = compute(instruction{text: "VUZP1 {1}, {0}, {r}"}, a, b)
	seconds = compute(instruction{text: "VUZP2 {1}, {0}, {r}"}, a, b)
	return firsts, seconds
}

func (neon) storePairs(to Address, firsts, seconds Vector) {
	low, high := InterleaveLow(firsts, seconds), InterleaveHigh(firsts, seconds)
	Store(to, low)
	Store(to.Plane(1), high)
}

func (neon) storeMax(table, index string, value Address) {
	entry := fmt.Sprintf("(%s)(%s)", table, index)
	scalar("MOVBU %s, R1\nMOVBU %[2]s, R2\nCMPW R1, R2\nCSELW HI, R2, R1, R1\nMOVB R1, %[2]s", value, entry)
}

// gather collects the bytes in two words, which leaves the vector units free for other work. Each
// index is paired with its lane's number, and so becomes the offset of its entry from the first table.
func (n neon) gather(tables, indexes, scratch Address) Vector {
	n.storePairs(scratch, n.loadTable(indexes), Table(func(lane int) byte { return byte(lane) }))
	for lane := range Width {
		word := []string{"R1", "R2"}[lane/8]
		scalar("MOVHU %s, R0", scratch.Plus(2*lane))
		if lane%8 == 0 {
			scalar("MOVBU (%s)(R0), %s", tables.base, word)
		} else {
			scalar("MOVBU (%s)(R0), R0\nORR R0<<%d, %s", tables.base, lane%8*8, word)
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

func (neon) appendPositions(l bitList, bits Address) {
	for i := range Width / 8 {
		scalar("MOVBU %s, R0\nADD R0<<3, %[2]s, R1\nMOVD 256(R1), R1\nMOVBU (%[2]s)(R0), R0", bits.Plus(i), l.tables)
		scalar("ADD %[1]s, R1\nMOVD R1, (%[2]s)\nADD R0, %[2]s\nADD %[3]s, %[1]s", l.first, l.end, l.eights)
	}
}

func (neon) storeLength(to, start Address, end string) {
	scalar("SUB %s, %s, R0\nSUB $%d, R0\nMOVH R0, %s", start.base, end, start.offset, to)
}

func (n neon) gatherRows(array Address, sizeLog2 int, indexes Address) Vector {
	scalar("MOVHU %s, R0\nADD R0<<%d, %s, R0", indexes, sizeLog2, array.base)
	return n.loadTable(Address{"R0", array.offset})
}

func (neon) prefetch(at Address) { scalar("PRFM %s, PLDL1KEEP", at) }
