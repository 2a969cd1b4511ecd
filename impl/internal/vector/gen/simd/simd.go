// Package simd turns one description of a kernel into Go assembly for AVX2 or NEON.
//
// A kernel is ordinary Go that calls this package's operations on vectors of
// bytes. Each call records an instruction and returns a fresh value. The values
// are given registers afterwards, so a kernel may use as many as it likes.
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

// The file and the kernel that are being written.
var (
	target    *Target
	constants []byte
	constant  map[string]Vector
	kernels   []*kernel
	current   *kernel
)

type kernel struct {
	name       string
	parameters []string // each a pointer, as in "nodes *uint8"
	code       []instruction
	loaded     []Vector // the results of At
	pointers   int      // in use
}

// Assemble calls describe, and returns the kernels that it made as assembly and as Go declarations.
func Assemble(t *Target, describe func()) (assembly, declarations string) {
	target, Width, constants, constant, kernels = t, t.width, nil, map[string]Vector{}, nil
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

// Kernel starts a function whose parameters are all pointers, and returns what they point to.
// No two of them may be used to reach the same byte.
func Kernel(name string, parameters ...string) (arguments []Address) {
	current = &kernel{name: name, parameters: parameters}
	kernels = append(kernels, current)
	for i, parameter := range parameters {
		name, _, _ := strings.Cut(parameter, " ")
		arguments = append(arguments, Address{base: newPointer()})
		scalar(target.argument, name, 8*i, arguments[i].base)
	}
	return arguments
}

func (k *kernel) assemble() string {
	lines, slots := allocate(k)
	enter, frame := target.enter(slots)
	var text strings.Builder
	fmt.Fprintf(&text, "TEXT ·%s(SB), $%d-%d\n", k.name, frame, 8*len(k.parameters))
	for line := range strings.SplitSeq(enter+strings.Join(lines, "\n")+"\n"+target.leave, "\n") {
		if !strings.HasSuffix(line, ":") {
			text.WriteString("\t")
		}
		text.WriteString(line + "\n")
	}
	return text.String()
}

// Comment puts a comment into the assembly.
func Comment(text string) { scalar("// %s", text) }

// Repeat runs body count times. No vector but a constant may cross its edges.
func Repeat(count int, body func()) {
	counter := newPointer()
	scalar(target.setCounter, count, counter)
	loop(counter, body)
}

// RepeatWith is Repeat with one vector that does cross the edges, in a register: body gets
// start or its own last result. Pointers must Advance in advance, which runs after body.
func RepeatWith(count int, start Vector, body func(Vector) Vector, advance func()) Vector {
	// The registers are all free at an edge, so the allocator need not know.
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

// RepeatBy is Repeat for the byte at count, which must not be 0.
func RepeatBy(count Address, body func()) {
	counter := newPointer()
	scalar(target.loadByte, count, counter)
	loop(counter, body)
}

func loop(counter string, body func()) {
	label := fmt.Sprint("loop", len(current.code))
	record(instruction{text: label + ":", endsBlock: true})
	body()
	record(instruction{text: fmt.Sprintf(target.countDown, counter, label), endsBlock: true})
}

// Weave mixes the instructions of filler into the first percent of those of work, so
// that the CPU has both at hand. Filler may neither depend on work nor call At.
func Weave(percent int, work, filler func()) {
	start, firstLoaded := len(current.code), len(current.loaded)
	work()
	middle := len(current.code)
	filler()
	ofWork, ofFiller := slices.Clone(current.code[start:middle]), slices.Clone(current.code[middle:])
	current.code = current.code[:start]

	places, filled := make([]int, len(ofWork)), 0
	for i, in := range ofWork {
		due := min(1+len(ofFiller)*100*i/(percent*len(ofWork)), len(ofFiller))
		current.code, filled = append(current.code, ofFiller[filled:due]...), due
		places[i] = len(current.code)
		record(in)
	}
	current.code = append(current.code, ofFiller[filled:]...)
	for _, v := range current.loaded[firstLoaded:] {
		v.since = places[v.since-start]
	}
}

// An Address is a place in memory.
type Address struct {
	base   string
	offset int
}

// Plus returns the address that many bytes on.
func (a Address) Plus(bytes int) Address { return Address{a.base, a.offset + bytes} }

// Plane returns the address that many vectors on.
func (a Address) Plane(vectors int) Address { return a.Plus(vectors * Width) }

func (a Address) String() string { return fmt.Sprintf("%d(%s)", a.offset, a.base) }

// Pointer returns a in a register of its own.
func Pointer(a Address) Address {
	p := Address{base: newPointer()}
	scalar(target.point, a.offset, a.base, p.base)
	return p
}

// An Index is a number in memory.
type Index struct {
	At    Address
	Bytes int // 1 or 2
	Below int // if not 0, a power of two: the index is taken modulo it
}

// WithElement calls use with the address of an array's element. Its register is free again afterwards.
func WithElement(array Address, size int, index Index, use func(element Address)) {
	element := Address{newPointer(), array.offset}
	scalar([]string{1: target.loadByte, 2: target.loadUint16}[index.Bytes], index.At, element.base)
	if index.Below != 0 {
		scalar(target.mask, index.Below-1, element.base)
	}
	scalar(target.multiplyAdd, size, array.base, element.base)
	use(element)
	current.pointers--
}

// Advance moves a Pointer on. It comes last in the body of a Repeat.
func Advance(p Address, bytes int) {
	record(instruction{text: fmt.Sprintf(target.point, bytes, p.base, p.base), endsBlock: true})
}

func newPointer() string {
	current.pointers++
	return target.pointers[current.pointers-1]
}
