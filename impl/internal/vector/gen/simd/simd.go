// Package simd turns one description of a kernel into Go assembly for AVX2 or NEON.
//
// A kernel is ordinary Go that calls this package's operations on vectors of
// bytes. Each call records an instruction and returns a fresh value. Registers
// are allocated afterwards, so a kernel may use as many as it likes.
package simd

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Width is the number of lanes in the target's vectors.
var Width int

// The state of the current call of Assemble. It is global so that kernels read as plain
// expressions, which means that the package is not safe for concurrent use.
var (
	target          *Target
	constants       []byte // the data section
	constantByBytes map[string]Vector
	kernels         []*kernel
	current         *kernel
)

type kernel struct {
	name       string
	parameters []string // each a pointer, as in "nodes *uint8"
	code       []instruction
	loaded     []Vector // the results of At
	pointers   int      // how many of target.pointers are in use
}

// Assemble calls describe, and returns the kernels that it made as assembly and as Go declarations.
func Assemble(t *Target, describe func()) (assembly, declarations string) {
	target = t
	Width = t.width
	constants = nil
	constantByBytes = map[string]Vector{}
	kernels = nil
	describe()

	var text, stubs strings.Builder
	for _, k := range kernels {
		signature := fmt.Sprintf("func %s(%s)", k.name, strings.Join(k.parameters, ", "))
		fmt.Fprintf(&stubs, "\n//go:noescape\n%s\n", signature)
		fmt.Fprintf(&text, "\n// %s\n%s", signature, k.assemble())
	}
	text.WriteString("\n")
	for at := 0; at < len(constants); at += 8 {
		fmt.Fprintf(&text, "DATA constants<>+%d(SB)/8, $%#016x\n", at, binary.LittleEndian.Uint64(constants[at:]))
	}
	fmt.Fprintf(&text, "GLOBL constants<>(SB), RODATA|NOPTR, $%d\n", len(constants))
	return "#include \"textflag.h\"\n" + text.String(), stubs.String()
}

// Kernel starts a function. Declare its parameters with Param before any other operation.
func Kernel(name string) {
	current = &kernel{name: name}
	kernels = append(kernels, current)
}

// Param declares the kernel's next parameter, such as "nodes *uint8", and returns the address
// that it points to. It must be a pointer, and no two parameters may access the same byte.
func Param(declaration string) Address {
	name, _, _ := strings.Cut(declaration, " ")
	argument := Address{base: newPointer()}
	scalar(target.loadArgument, name, 8*len(current.parameters), argument.base)
	current.parameters = append(current.parameters, declaration)
	return argument
}

func (k *kernel) assemble() string {
	lines, slots := allocate(k)
	prologue, frame := target.prologue(slots)
	var text strings.Builder
	fmt.Fprintf(&text, "TEXT ·%s(SB), $%d-%d\n", k.name, frame, 8*len(k.parameters))
	body := prologue + strings.Join(lines, "\n") + "\n" + target.epilogue
	for line := range strings.SplitSeq(body, "\n") {
		if !strings.HasSuffix(line, ":") {
			text.WriteString("\t")
		}
		text.WriteString(line + "\n")
	}
	return text.String()
}

// Comment puts a comment into the assembly.
func Comment(text string) { scalar("// %s", text) }

// Repeat runs body count times. Only constant vectors may be live across a boundary of the loop.
func Repeat(count int, body func()) {
	counter := newPointer()
	scalar(target.setCounter, count, counter)
	countDown(counter, body)
}

// RepeatWith is Repeat with one loop-carried vector, which stays in a register: body receives
// start, and then its own previous result. Calls of Advance belong in advance, which runs after body.
func RepeatWith(count int, start Vector, body func(Vector) Vector, advance func()) Vector {
	// All registers are free at a loop boundary, so this can use one without telling the allocator.
	last := strconv.Itoa(target.registers - 1)
	keep := func(x Vector) {
		record(instruction{text: fmt.Sprintf(target.copy, "#0", last), operands: []Vector{x}})
	}
	kept := func() Vector { return compute(instruction{text: fmt.Sprintf(target.copy, last, "#r")}) }
	keep(start)
	Repeat(count, func() {
		keep(body(kept()))
		advance()
	})
	return kept()
}

// RepeatBy is Repeat with the count read from a byte in memory, which must not be 0.
func RepeatBy(count Address, body func()) {
	counter := newPointer()
	scalar(target.loadByte, count, counter)
	countDown(counter, body)
}

// RepeatThrough runs body, which must advance p, once and then for as long as p has not passed last.
func RepeatThrough(p, last Address, body func()) {
	loop(body, func(label string) string { return fmt.Sprintf(target.jumpIfAtMost, p.base, last.base, label) })
}

func countDown(counter string, body func()) {
	loop(body, func(label string) string { return fmt.Sprintf(target.countDown, counter, label) })
}

func loop(body func(), jumpBack func(label string) string) {
	label := fmt.Sprint("loop", len(current.code))
	record(instruction{text: label + ":", endsBlock: true})
	body()
	record(instruction{text: jumpBack(label), endsBlock: true})
}

// Overlap spreads the instructions of filler evenly over the first percent of those of work, so
// that the CPU can execute both in parallel. Filler must neither depend on work nor call At.
func Overlap(percent int, work, filler func()) {
	start := len(current.code)
	firstLoaded := len(current.loaded)
	work()
	middle := len(current.code)
	filler()
	workCode := slices.Clone(current.code[start:middle])
	fillerCode := slices.Clone(current.code[middle:])
	current.code = current.code[:start]

	newIndexes := make([]int, len(workCode))
	filled := 0
	for i, in := range workCode {
		due := min(1+len(fillerCode)*100*i/(percent*len(workCode)), len(fillerCode))
		current.code = append(current.code, fillerCode[filled:due]...)
		filled = due
		newIndexes[i] = len(current.code)
		record(in)
	}
	current.code = append(current.code, fillerCode[filled:]...)
	for _, v := range current.loaded[firstLoaded:] {
		v.liveFrom = newIndexes[v.liveFrom-start]
	}
}

// An Address is a base register plus an offset.
type Address struct {
	base   string
	offset int
}

// Plus returns the address that many bytes after a.
func (a Address) Plus(bytes int) Address { return Address{a.base, a.offset + bytes} }

// Plane returns the address that many vectors after a.
func (a Address) Plane(vectors int) Address { return a.Plus(vectors * Width) }

func (a Address) String() string { return fmt.Sprintf("%d(%s)", a.offset, a.base) }

// Pointer returns a in a register of its own.
func Pointer(a Address) Address {
	p := Address{base: newPointer()}
	scalar(target.addOffset, a.offset, a.base, p.base)
	return p
}

// An Index is an array index that is stored in memory.
type Index struct {
	At     Address
	Bytes  int // 1 or 2
	Modulo int // if not 0, a power of two: the index is taken modulo it
}

// WithElement calls use with the address of an array's element. Its register is free again afterwards.
func WithElement(array Address, size int, index Index, use func(element Address)) {
	element := Address{newPointer(), array.offset}
	loadByWidth := []string{1: target.loadByte, 2: target.loadUint16}
	scalar(loadByWidth[index.Bytes], index.At, element.base)
	if index.Modulo != 0 {
		scalar(target.mask, index.Modulo-1, element.base)
	}
	scalar(target.multiplyAdd, size, array.base, element.base)
	use(element)
	current.pointers--
}

// Advance adds bytes to a Pointer. It must come last in the body of a Repeat.
func Advance(p Address, bytes int) {
	record(instruction{text: fmt.Sprintf(target.addOffset, bytes, p.base, p.base), endsBlock: true})
}

// AdvanceBy is Advance by the byte at an address.
func AdvanceBy(p, bytes Address) {
	record(instruction{text: fmt.Sprintf(target.addByte, bytes, p.base), endsBlock: true})
}

func newPointer() string {
	current.pointers++
	return target.pointers[current.pointers-1]
}
