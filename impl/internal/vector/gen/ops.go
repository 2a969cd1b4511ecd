package main

import (
	"encoding/binary"
	"fmt"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// width is the number of lanes, and the size of a register in bytes.
const width = 32

// Operations on bytes. A mask is 0xff in the lanes where it holds, else 0.
var (
	and         = binaryOp(three(VPAND))
	or          = binaryOp(three(VPOR))
	xor         = binaryOp(three(VPXOR))
	add         = binaryOp(VPADDB)
	addSaturate = binaryOp(VPADDUSB)
	sub         = binaryOp(VPSUBB)
	maximum     = binaryOp(VPMAXUB)
	equal       = binaryOp(VPCMPEQB)
	greater     = binaryOp(VPCMPGTB)      // signed
	unless      = binaryOp(three(VPANDN)) // unless(mask, x) is x &^ mask
	lookUp      = binaryOp(VPSHUFB)       // lookUp(table, i) is table[i&15], or 0 if i's top bit is set
)

func binaryOp(instruction func(...Op)) func(a, b Op) VecVirtual {
	return func(a, b Op) VecVirtual {
		result := YMM()
		instruction(b, inRegister(a), result)
		return result
	}
}

// three adapts the instructions that avo declares with exactly three operands.
func three(instruction func(b, a, result Op)) func(...Op) {
	return func(ops ...Op) { instruction(ops[0], ops[1], ops[2]) }
}

// choose is yes in the lanes where condition's top bit is set, and no elsewhere.
func choose(condition, yes, no Op) VecVirtual {
	result := YMM()
	VPBLENDVB(condition, yes, inRegister(no), result)
	return result
}

func highNibble(x Op) VecVirtual {
	shifted := YMM()
	VPSRLW(Imm(4), inRegister(x), shifted)
	return and(shifted, splat(0x0f))
}

// topBits gathers each lane's top bit.
func topBits(x Op) GPVirtual {
	bits := GP64()
	VPMOVMSKB(x, bits.As32())
	return bits
}

func zero() VecVirtual {
	result := YMM()
	VPXOR(result, result, result)
	return result
}

func inRegister(x Op) Op {
	if IsMem(x) {
		return load(x)
	}
	return x
}

func load(from Op) VecVirtual {
	result := YMM()
	VMOVDQU(from, result)
	return result
}

func store(to, x Op) { VMOVDQU(x, to) }

// argument loads an integer or a pointer.
func argument(name string) Register { return Load(Param(name), GP64()) }

// scratch reserves size bytes of the frame, aligned so that no vector straddles a cache line.
func scratch(size int) Mem {
	base := GP64()
	LEAQ(AllocLocal(size+width).Offset(width-1), base)
	ANDQ(I8(-width), base)
	return Mem{Base: base}
}

var constants = map[string]Mem{}

// constant returns read-only data, which it emits on first use.
func constant(name string, data []byte) Mem {
	if _, ok := constants[name]; !ok {
		constants[name] = GLOBL(name, RODATA|NOPTR)
		for at := 0; at < len(data); at += 8 {
			DATA(at, U64(binary.LittleEndian.Uint64(data[at:])))
		}
	}
	return constants[name]
}

// table returns the 16 entries that lookUp needs, once for each half of a register.
func table(name string, entry func(i int) byte) Mem {
	data := make([]byte, width)
	for i := range data {
		data[i] = entry(i % 16)
	}
	return constant(name, data)
}

// splat returns b in every lane.
func splat(b byte) Mem {
	return constant(fmt.Sprintf("all%02x", b), slices.Repeat([]byte{b}, width))
}
