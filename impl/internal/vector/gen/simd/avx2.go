package simd

import "fmt"

// AVX2 has 16 registers of two rows. AX and CX are for scalar work, and BX points to the spilled vectors.
var AVX2 = &Target{
	Arch: "amd64", width: 32, registers: 16,
	pointers: []string{"DI", "SI", "DX", "R8", "R9", "R10", "R11", "R12", "R13"},

	register:   "Y%s",
	load:       "VMOVDQU %s, Y%s",
	store:      "VMOVDQU Y%s, %s",
	copy:       "VMOVDQA Y%s, Y%s",
	argument:   "MOVQ %s+%d(FP), %s",
	point:      "LEAQ %d(%s), %s",
	setCounter: "MOVQ $%d, %s",
	countDown:  "DECQ %s\nJNZ %s",
	constant:   "constants<>+%d(SB)",
	slot:       "%d(BX)",
	leave:      "VZEROUPPER\nRET",

	operations: avx2{},
}

type avx2 struct{}

// enter aligns the slots, so that none straddles a cache line.
func (avx2) enter(slots int) (string, int) {
	if slots == 0 {
		return "", 0
	}
	return "LEAQ 31(SP), BX\nANDQ $-32, BX\n", (slots + 1) * Width
}

var avx2Names = map[operation]string{
	and: "VPAND", or: "VPOR", xor: "VPXOR", add: "VPADDB", sub: "VPSUBB", minimum: "VPMINUB", maximum: "VPMAXUB",
	equal: "VPCMPEQB", less: "VPCMPGTB", unless: "VPANDN", lookUp: "VPSHUFB", lookUpLow: "VPSHUFB",
	interleaveLow: "VPUNPCKLBW", interleaveHigh: "VPUNPCKHBW",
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

func (avx2) highNibble(x Vector) Vector {
	return LowNibble(compute(instruction{text: "VPSRLW $4, {0}, {r}"}, x))
}

func (avx2) confine(indexes Vector) Vector {
	return compute(instruction{text: "VPADDUSB {1}, {0}, {r}", foldable: true}, indexes, Splat(0x80-TableSize))
}

func (avx2) loadTable(from Address) Vector {
	return compute(instruction{text: fmt.Sprintf("VBROADCASTI128 %s, {r}", from)})
}

func (avx2) loadTableAt(tables, offset Address) Vector {
	return compute(instruction{text: fmt.Sprintf("MOVBLZX %s, AX\nVBROADCASTI128 %s(AX*1), {r}", offset, tables)})
}

func (avx2) loadRows(first Address, apart int) Vector {
	return compute(instruction{text: fmt.Sprintf("VMOVDQU %s, X#r\nVINSERTI128 $1, %s, {r}, {r}", first, first.Plus(apart))})
}

func (avx2) loadPairs(from Address) (firsts, seconds Vector) {
	firstsThenSeconds := Table(func(i int) byte { return byte(i%8*2 + i/8) })
	a, b := LookUp(LoadRows(from, Width), firstsThenSeconds), LookUp(LoadRows(from.Plus(TableSize), Width), firstsThenSeconds)
	return compute(instruction{text: "VPUNPCKLQDQ {1}, {0}, {r}"}, a, b), compute(instruction{text: "VPUNPCKHQDQ {1}, {0}, {r}"}, a, b)
}

// gather does without AVX2's gather of 32-bit words, which is slower. Each lane loads the word
// in which its byte is already in the right place, and blends merge the words. None leaves the
// tables: the first lane's byte is first in its word, and the last lane's is last.
//
// The loads set the pace, so the indexes are read eight at a time and taken apart in a register.
func (avx2) gather(tables, indexes Address) Vector {
	var byPlace [4]Vector
	for lane := range Width {
		index := "MOVBLZX AH, CX"
		if lane%8 == 0 {
			index = fmt.Sprintf("MOVQ %s, AX\nMOVBLZX AL, CX", indexes.Plus(lane))
		} else if lane%2 == 0 {
			index = "SHRQ $16, AX\nMOVBLZX AL, CX"
		}
		place := lane % len(byPlace)
		word := compute(instruction{text: fmt.Sprintf("%s\nVPBROADCASTD %s(CX*1), {r}", index, tables.Plus(256*lane-place))})
		if byPlace[place] != nil {
			word = compute(instruction{text: fmt.Sprintf("VPBLENDD $%d, {1}, {0}, {r}", 1<<(lane/len(byPlace)))}, byPlace[place], word)
		}
		byPlace[place] = word
	}
	odd := Mask(func(lane int) bool { return lane%2 == 1 })
	low, high := Choose(odd, byPlace[1], byPlace[0]), Choose(odd, byPlace[3], byPlace[2])
	return compute(instruction{text: "VPBLENDW $0b10101010, {1}, {0}, {r}"}, low, high)
}

func (avx2) storeBits(to Address, mask Vector) {
	record(instruction{text: fmt.Sprintf("VPMOVMSKB {0}, AX\nMOVL AX, %s", to), operands: []Vector{mask}})
}

func (avx2) copyPair(to, from Address) { scalar("MOVWLZX %s, AX\nMOVW AX, %s", from, to) }
func (avx2) prefetch(at Address)       { scalar("PREFETCHT0 %s", at) }
