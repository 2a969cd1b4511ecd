package simd

import "fmt"

// AVX2 has 16 registers of two rows. AX and CX are for scalar work, and BX points to the spilled vectors.
var AVX2 = &Target{
	Arch:      "amd64",
	width:     32,
	registers: 16,
	pointers:  []string{"DI", "SI", "DX", "R8", "R9", "R10", "R11", "R12", "R13", "R14"},

	register:     "Y%s",
	load:         "VMOVDQU %s, Y%s",
	store:        "VMOVDQU Y%s, %s",
	storeRow:     "VMOVDQU X%s, %s",
	copy:         "VMOVDQA Y%s, Y%s",
	loadArgument: "MOVQ %s+%d(FP), %s",
	addOffset:    "LEAQ %d(%s), %s",
	addressOf:    "LEAQ %s, %s",
	loadByte:     "MOVBLZX %s, %s",
	loadUint16:   "MOVWLZX %s, %s",
	mask:         "ANDL $%d, %s",
	multiplyAdd:  "IMUL3L $%d, %[3]s, %[3]s\nADDQ %[2]s, %[3]s",
	setCounter:   "MOVQ $%d, %s",
	countDown:    "DECQ %s\nJNZ %s",
	addByte:      "MOVBLZX %s, AX\nADDQ AX, %s",
	jumpIfAtMost: "CMPQ %s, %s\nJLS %s",
	constant:     "constants<>+%d(SB)",
	slot:         "%d(BX)",
	epilogue:     "VZEROUPPER\nRET",

	operations: avx2{},
}

type avx2 struct{}

// prologue aligns the slots, so that none straddles a cache line.
func (avx2) prologue(slots int) (string, int) {
	if slots == 0 {
		return "", 0
	}
	return "LEAQ 31(SP), BX\nANDQ $-32, BX\n", (slots + 1) * Width
}

var avx2Names = map[operation]string{
	and:            "VPAND",
	or:             "VPOR",
	xor:            "VPXOR",
	add:            "VPADDB",
	sub:            "VPSUBB",
	minimum:        "VPMINUB",
	maximum:        "VPMAXUB",
	equal:          "VPCMPEQB",
	less:           "VPCMPGTB",
	andNot:         "VPANDN",
	lookUp:         "VPSHUFB",
	interleaveLow:  "VPUNPCKLBW",
	interleaveHigh: "VPUNPCKHBW",
}

func (avx2) binary(op operation, a, b Vector) Vector {
	if op == less {
		a, b = b, a
	}
	return compute(instruction{text: avx2Names[op] + " {1}, {0}, {r}", foldable: true, commutes: op < sub}, a, b)
}

func (avx2) choose(mask, yes, no Vector) Vector {
	return compute(instruction{text: "VPBLENDVB {2}, {1}, {0}, {r}", foldable: true}, no, yes, mask)
}

// topBitAsMask has nothing to do, as VPBLENDVB reads only that bit.
func (avx2) topBitAsMask(x Vector) Vector { return x }

func (avx2) highNibble(x Vector) Vector {
	return LowNibble(compute(instruction{text: "VPSRLW $4, {0}, {r}"}, x))
}

func (avx2) wrapIndexes(indexes Vector) Vector { return indexes }

func (avx2) limitIndexes(indexes Vector) Vector {
	return compute(instruction{text: "VPADDUSB {1}, {0}, {r}", foldable: true}, indexes, Splat(0x80-TableSize))
}

func (avx2) slide(a, b Vector, bytes int) Vector {
	nextRows := compute(instruction{text: "VPERM2I128 $0x21, {1}, {0}, {r}"}, a, b)
	return compute(instruction{text: fmt.Sprintf("VPALIGNR $%d, {0}, {1}, {r}", bytes)}, a, nextRows)
}

func (avx2) loadTable(from Address) Vector {
	return compute(instruction{text: fmt.Sprintf("VBROADCASTI128 %s, {r}", from)})
}

func (avx2) loadTableAt(tables, offset Address) Vector {
	return compute(instruction{text: fmt.Sprintf("MOVBLZX %s, AX\nVBROADCASTI128 %s(AX*1), {r}", offset, tables)})
}

func (avx2) loadRows(first Address, apart int) Vector {
	text := fmt.Sprintf("VMOVDQU %s, X#r\nVINSERTI128 $1, %s, {r}, {r}", first, first.Plus(apart))
	return compute(instruction{text: text})
}

func (avx2) loadPairs(from Address) (firsts, seconds Vector) {
	firstsThenSeconds := Table(func(i int) byte { return byte(i%8*2 + i/8) })
	a := LookUp(LoadRows(from, Width), firstsThenSeconds)
	b := LookUp(LoadRows(from.Plus(TableSize), Width), firstsThenSeconds)
	firsts = compute(instruction{text: "VPUNPCKLQDQ {1}, {0}, {r}"}, a, b)
	seconds = compute(instruction{text: "VPUNPCKHQDQ {1}, {0}, {r}"}, a, b)
	return firsts, seconds
}

func (avx2) storePairs(to Address, firsts, seconds Vector) {
	low, high := InterleaveLow(firsts, seconds), InterleaveHigh(firsts, seconds)
	Store(to, compute(instruction{text: "VPERM2I128 $0x20, {1}, {0}, {r}"}, low, high))
	Store(to.Plane(1), compute(instruction{text: "VPERM2I128 $0x31, {1}, {0}, {r}"}, low, high))
}

// storeMax reads three bytes past value, because CMOV has no one-byte form.
func (avx2) storeMax(table, index string, value Address) {
	entry := fmt.Sprintf("(%s)(%s*1)", table, index)
	scalar("MOVBLZX %[1]s, AX\nCMPB AL, %[2]s\nCMOVLCS %[2]s, AX\nMOVB AL, %[1]s", entry, value)
}

// gather inserts the bytes one by one, as AVX2's gather of 32-bit words is slower. Each quarter of
// the lanes is a separate dependency chain, and loads its eight indexes as one word.
func (avx2) gather(tables, indexes, _ Address) Vector {
	quarter := func(first int) Vector {
		const load = "MOVQ %s, AX\nMOVBLZX AL, CX\nVMOVD %s(CX*1), X#r"
		bytes := compute(instruction{text: fmt.Sprintf(load, indexes.Plus(first), tables.Plus(256*first))})
		for place := 1; place < 8; place++ {
			index := []string{"SHRQ $16, AX\nMOVBLZX AL, CX", "MOVBLZX AH, CX"}[place%2]
			insert := fmt.Sprintf("%s\nVPINSRB $%d, %s(CX*1), X#0, X#r", index, place, tables.Plus(256*(first+place)))
			bytes = compute(instruction{text: insert}, bytes)
		}
		return bytes
	}
	row := func(first int) Vector {
		return compute(instruction{text: "VPUNPCKLQDQ X#1, X#0, X#r"}, quarter(first), quarter(first+8))
	}
	return compute(instruction{text: "VINSERTI128 $1, X#1, {0}, {r}"}, row(0), row(TableSize))
}

func (avx2) storeBits(to Address, mask Vector) {
	record(instruction{text: fmt.Sprintf("VPMOVMSKB {0}, AX\nMOVL AX, %s", to), operands: []Vector{mask}})
}

// appendPositions counts in registers, so that no store's address waits for a load. ScatterMax says why.
func (avx2) appendPositions(l bitList, bits Address) {
	positions := newPointer()
	scalar("MOVL %s, AX", bits)
	for _, nextByte := range []string{"MOVBLZX AL", "MOVBLZX AH", "SHRL $16, AX\nMOVBLZX AL", "MOVBLZX AH"} {
		scalar("%s, CX\nMOVQ 256(%s)(CX*8), %s\nPOPCNTL CX, CX", nextByte, l.tables, positions)
		scalar("ADDQ %[1]s, %[4]s\nMOVQ %[4]s, (%[2]s)\nADDQ CX, %[2]s\nADDQ %[3]s, %[1]s",
			l.first, l.end, l.eights, positions)
	}
	current.pointers--
}

func (avx2) storeLength(to, start Address, end string) {
	scalar("LEAQ %d(%s), AX\nSUBQ %s, AX\nMOVW AX, %s", -start.offset, end, start.base, to)
}

func (avx2) gatherRows(array Address, sizeLog2 int, indexes Address) Vector {
	scalar("MOVWLZX %s, AX\nMOVWLZX %s, CX\nSHLL $%[3]d, AX\nSHLL $%[3]d, CX",
		indexes, indexes.Plus(2*TableSize), sizeLog2)
	text := fmt.Sprintf("VMOVDQU %[1]s(AX*1), X#r\nVINSERTI128 $1, %[1]s(CX*1), {r}, {r}", array)
	return compute(instruction{text: text})
}

func (avx2) prefetch(at Address) { scalar("PREFETCHT0 %s", at) }
