package simd

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// startKernel starts a kernel for a made-up target, whose lines are "operation sources... destination".
func startKernel(registers int) (memory Address) {
	target = &Target{
		registers: registers,
		register:  "r%s",
		slot:      "slot%d",
		constant:  "constant%d",
		load:      "load %s r%s",
		store:     "store r%s %s",
		copy:      "copy r%s r%s",
	}
	Width = TableSize
	constants = nil
	constantByBytes = map[string]Vector{}
	current = &kernel{name: "test"}
	return Address{base: "memory"}
}

// These have one of each trait that an instruction can have.
var (
	plainOp       = instruction{text: "plain {0} {1} {r}"}
	foldingOp     = instruction{text: "folding {0} {1} {r}", foldable: true}
	commutingOp   = instruction{text: "commuting {0} {1} {r}", foldable: true, commutes: true}
	overwritingOp = instruction{text: "overwriting {1} {2} {r}", overwrites: true}
)

// A machine executes lines symbolically. A term is a number that identifies how a value was computed.
type machine struct {
	terms    map[string]int
	contents map[string]int // of registers and memory
}

func (m *machine) term(operation string, operands ...int) int {
	if operation == "commuting" {
		slices.Sort(operands)
	}
	key := fmt.Sprint(operation, operands)
	if m.terms[key] == 0 {
		m.terms[key] = len(m.terms) + 1
	}
	return m.terms[key]
}

func (m *machine) read(place string) int {
	if term, written := m.contents[place]; written {
		return term
	}
	return m.term("initial " + place)
}

// run returns the terms that the lines store outside the spill slots, in order.
func (m *machine) run(t *testing.T, lines []string) (stored []int) {
	t.Helper()
	for _, line := range lines {
		fields := strings.Fields(line)
		operation := fields[0]
		sources := fields[1 : len(fields)-1]
		destination := fields[len(fields)-1]
		if operation == "overwriting" {
			sources = append([]string{destination}, sources...)
		}
		var operands []int
		for i, source := range sources {
			mayBeInMemory := operation == "load" || i == 1 && (operation == "folding" || operation == "commuting")
			if source[0] != 'r' && !mayBeInMemory {
				t.Fatalf("%q reads %s from memory", line, source)
			}
			operands = append(operands, m.read(source))
		}
		if len(operands) == 1 {
			m.contents[destination] = operands[0]
		} else {
			m.contents[destination] = m.term(operation, operands...)
		}
		if strings.Contains(destination, "memory") {
			stored = append(stored, operands[0])
		}
	}
	return stored
}

// randomKernel records a kernel, and returns the terms that it must store.
func randomKernel(r *rand.Rand, memory Address, m *machine) (want []int) {
	values := []Vector{Splat(0), Splat(1)}
	termOf := map[Vector]int{}
	for _, v := range values {
		termOf[v] = m.read(v.address)
	}
	anyValue := func() Vector { return values[len(values)-1-r.IntN(min(len(values), 12))] }
	inMemory := machine{m.terms, map[string]int{}}
	for range 80 {
		at := memory.Plane(r.IntN(4))
		v := anyValue()
		switch kind := r.IntN(6); kind {
		case 0:
			v = At(at)
			termOf[v] = inMemory.read(at.String())
		case 1:
			Store(at, v)
			inMemory.contents[at.String()] = termOf[v]
			want = append(want, termOf[v])
		default:
			op := []instruction{plainOp, foldingOp, commutingOp, overwritingOp}[kind-2]
			operands := []Vector{v, anyValue()}
			if op.overwrites {
				operands = append(operands, anyValue())
			}
			var terms []int
			for _, operand := range operands {
				terms = append(terms, termOf[operand])
			}
			v = compute(op, operands...)
			termOf[v] = m.term(strings.Fields(op.text)[0], terms...)
		}
		values = append(values, v)
	}
	return want
}

func TestAllocatedCodeComputesWhatWasDescribed(t *testing.T) {
	spilling := 0
	for seed := range uint64(500) {
		m := &machine{map[string]int{}, map[string]int{}}
		want := randomKernel(rand.New(rand.NewPCG(seed, 0)), startKernel(4+int(seed%5)), m)
		lines, slots := allocate(current)
		if got := m.run(t, lines); !slices.Equal(got, want) {
			t.Fatalf("seed %d: stored the terms %v, want %v, with\n%s", seed, got, want, strings.Join(lines, "\n"))
		}
		spilling += min(slots, 1)
	}
	if spilling < 250 {
		t.Errorf("only %d kernels spilled", spilling)
	}
}

func newValue(name string) Vector { return compute(instruction{text: name + " {r}"}) }

func use(values ...Vector) {
	for _, v := range values {
		record(instruction{text: "use {0}", operands: []Vector{v}})
	}
}

func TestChoicesOfTheAllocator(t *testing.T) {
	for _, test := range []struct {
		name     string
		describe func(memory Address)
		want     string
		slots    int
	}{
		{"a dead value frees its register", func(Address) {
			a, b := newValue("a"), newValue("b")
			use(a)
			use(newValue("c"), b)
		}, "a r0; b r1; use r0; c r0; use r0; use r1", 0},
		{"the value that is needed last is spilled", func(Address) {
			a, b, c := newValue("a"), newValue("b"), newValue("c")
			use(c, b, a)
		}, "a r0; b r1; store r0 slot0; c r0; use r0; use r1; load slot0 r0; use r0", 1},
		{"a constant is dropped without a store", func(Address) {
			use(Splat(7))
			a, b := newValue("a"), newValue("b")
			use(b, Splat(7), a)
		}, "load constant0 r0; use r0; a r1; b r0; use r0; load constant0 r0; use r0; use r1", 0},
		{"a slot is used again", func(Address) {
			for range 2 {
				a, b, c := newValue("a"), newValue("b"), newValue("c")
				use(c, b, a)
			}
		}, strings.Repeat("; a r0; b r1; store r0 slot0; c r0; use r0; use r1; load slot0 r0; use r0", 2)[2:], 1},
		{"a last use is read from memory", func(memory Address) {
			use(compute(commutingOp, At(memory), newValue("a")))
		}, "a r0; commuting r0 0(memory) r0; use r0", 0},
		{"a value is loaded before it is overwritten", func(memory Address) {
			old := At(memory)
			Store(memory, newValue("a"))
			use(old)
		}, "a r0; load 0(memory) r1; store r0 0(memory); use r1", 0},
	} {
		test.describe(startKernel(2))
		lines, slots := allocate(current)
		if got := strings.Join(lines, "; "); got != test.want || slots != test.slots {
			t.Errorf("%s:\ngot  %s, with %d slots\nwant %s, with %d", test.name, got, slots, test.want, test.slots)
		}
	}
}

func TestOnlyConstantsMayBeLiveAcrossALoopBoundary(t *testing.T) {
	for name, makeValue := range map[string]func(Address) Vector{
		"constant": func(Address) Vector { return Splat(1) },
		"computed": func(Address) Vector { return newValue("a") },
		"loaded":   At,
	} {
		t.Run(name, func(t *testing.T) {
			v := makeValue(startKernel(2))
			use(v)
			record(instruction{text: "loop:", endsBlock: true})
			use(v)
			defer func() {
				if panicked := recover() != nil; panicked == v.constant {
					t.Errorf("panicked: %v", panicked)
				}
			}()
			if lines, _ := allocate(current); !strings.HasPrefix(lines[3], "load") {
				t.Errorf("the loop relies on a register: %q", lines)
			}
		})
	}
}
