package simd

import "fmt"

// A Target is an instruction set.
type Target struct {
	Arch string // as in GOARCH

	width     int
	registers int      // for vectors
	pointers  []string // the other registers that a kernel may take

	// Format strings for operands.
	register string // a vector register, by number
	constant string // a constant, by offset
	slot     string // a spill slot, by offset

	// Format strings for instructions, with arguments in the order of Go's assembler: the destination is last.
	load, store, storeRow, copy string // of vectors
	loadArgument                string // loads a parameter
	addOffset                   string // adds an offset to a pointer
	addressOf                   string
	loadByte, loadUint16        string
	mask, multiplyAdd           string
	setCounter, countDown       string
	addByte, jumpIfAtMost       string
	epilogue                    string

	operations
}

// operations are what the instruction sets do differently. ops.go says what each does.
type operations interface {
	// prologue returns a kernel's first lines and the size of its frame, given how many vectors it spills.
	prologue(slots int) (text string, frame int)

	binary(op operation, a, b Vector) Vector
	choose(mask, yes, no Vector) Vector
	topBitAsMask(x Vector) Vector // valid only as the mask of choose
	highNibble(x Vector) Vector
	wrapIndexes(indexes Vector) Vector
	limitIndexes(indexes Vector) Vector
	slide(a, b Vector, bytes int) Vector
	loadTable(from Address) Vector
	loadTableAt(tables, offset Address) Vector
	loadRows(first Address, apart int) Vector
	loadPairs(from Address) (firsts, seconds Vector)
	storePairs(to Address, firsts, seconds Vector)
	storeMax(table, index string, value Address)
	gather(tables, indexes, scratch Address) Vector
	storeBits(to Address, mask Vector)
	appendPositions(l bitList, bits Address)
	storeLength(to, start Address, end string)
	gatherRows(array Address, sizeLog2 int, indexes Address) Vector
	prefetch(at Address)
}

type operation int

const (
	and operation = iota
	or
	xor
	add
	minimum
	maximum
	equal

	sub // from here on, the order of the operands matters
	less
	andNot
	lookUp
	interleaveLow
	interleaveHigh
)

// An instruction is a line of assembly, with placeholders for its vectors: {0} is the
// first operand and {r} the result, and #0 and #r are their registers' numbers.
type instruction struct {
	text     string
	operands []Vector
	result   Vector

	foldable   bool   // operand 1 may be in memory
	commutes   bool   // operands 0 and 1 may be swapped
	overwrites bool   // the result takes the register of operand 0
	storesTo   string // an address
	endsBlock  bool   // no register's value may be relied on afterwards
}

func record(in instruction) { current.code = append(current.code, in) }

// compute records in, and returns its result.
func compute(in instruction, operands ...Vector) Vector {
	in.operands = operands
	in.result = &value{register: none}
	record(in)
	return in.result
}

// scalar records an instruction that involves no vector.
func scalar(format string, arguments ...any) {
	record(instruction{text: fmt.Sprintf(format, arguments...)})
}
