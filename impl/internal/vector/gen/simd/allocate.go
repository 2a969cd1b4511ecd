package simd

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// none is the register of a value that is in no register.
const none = -1

// A value is a vector in a kernel, and its current location.
type value struct {
	address  string // its memory operand, or "" if it is not in memory
	register int
	constant bool
	spilled  bool  // its address is a spill slot
	liveFrom int   // the index of the first instruction after the call of At
	uses     []int // the indexes of the instructions that read it
}

// nextUse is the first instruction after now that reads v.
func (v *value) nextUse(now int) int {
	if i, _ := slices.BinarySearch(v.uses, now+1); i < len(v.uses) {
		return v.uses[i]
	}
	return math.MaxInt32
}

func (v *value) liveAfter(now int) bool { return v.nextUse(now) < math.MaxInt32 }

// An allocator assigns registers to the values of one kernel. Each block is straight-line code, so
// it can follow Belady's rule: when it needs a register, it evicts the value whose next use is furthest away.
type allocator struct {
	lines      []string
	now        int      // the index of the current instruction
	inRegister []Vector // the value in each register, or nil
	freeSlots  []string
	slots      int
}

// allocate returns the kernel's lines of assembly, and how many slots it spills to.
func allocate(k *kernel) (lines []string, slots int) {
	for i, in := range k.code {
		for _, v := range in.operands {
			v.uses = append(v.uses, i)
		}
	}
	a := &allocator{inRegister: make([]Vector, target.registers)}
	for i, in := range k.code {
		a.now = i
		for _, v := range k.loaded {
			live := v.liveFrom <= i && v.liveAfter(i-1)
			switch {
			case live && in.endsBlock:
				panic(k.name + ": a loaded vector is live across a loop boundary")
			case live && in.storesTo != "" && v.address == in.storesTo:
				a.load(v, nil)
				v.address = ""
			}
		}
		a.translate(in)
		if in.endsBlock {
			a.releaseAll()
		}
	}
	a.releaseAll()
	for _, v := range constantByBytes {
		v.uses = nil
	}
	return a.lines, a.slots
}

// translate allocates registers for one instruction, and emits it with any loads and spills that it needs.
func (a *allocator) translate(in instruction) {
	operands := slices.Clone(in.operands)
	if in.commutes && operands[0].register == none {
		operands[0], operands[1] = operands[1], operands[0]
	}
	for i, v := range operands {
		folded := i == 1 && in.foldable && a.shouldFold(v)
		if !folded {
			a.load(v, operands)
		}
	}
	text := in.text
	for i, v := range operands {
		text = substitute(text, strconv.Itoa(i), v)
	}

	register := none
	if in.overwrites {
		register = a.overwritableRegister(operands)
	}
	dead := slices.DeleteFunc(operands, func(v Vector) bool { return v.liveAfter(a.now) })
	for _, v := range dead {
		a.release(v)
	}
	if in.result != nil {
		if register == none {
			register = a.allocRegister(nil)
		}
		in.result.register = register
		a.inRegister[register] = in.result
		text = substitute(text, "r", in.result)
	}
	a.lines = append(a.lines, text)
	// Free the slots last, or a spill for the result could overwrite an operand that is read from its slot.
	for _, v := range dead {
		if v.spilled {
			a.freeSlots = append(a.freeSlots, v.address)
			v.spilled = false
		}
	}
}

// substitute replaces the placeholders for one vector in text.
func substitute(text, placeholder string, v Vector) string {
	number, operand := strconv.Itoa(v.register), v.address
	if v.register != none {
		operand = fmt.Sprintf(target.register, number)
	}
	return strings.NewReplacer("{"+placeholder+"}", operand, "#"+placeholder, number).Replace(text)
}

// shouldFold reports whether to use v as a memory operand. It is not worth a register
// if this is its last use, or if every register holds a value that is needed no later.
func (a *allocator) shouldFold(v Vector) bool {
	if !v.liveAfter(a.now) {
		return true
	}
	evictable := func(held Vector) bool { return held == nil || held.nextUse(a.now) > v.nextUse(a.now) }
	return !slices.ContainsFunc(a.inRegister, evictable)
}

// overwritableRegister returns a register that holds the first operand, and may be overwritten.
func (a *allocator) overwritableRegister(operands []Vector) int {
	first := operands[0]
	if !first.liveAfter(a.now) {
		return first.register
	}
	register := a.allocRegister(operands)
	a.lines = append(a.lines, fmt.Sprintf(target.copy, strconv.Itoa(first.register), strconv.Itoa(register)))
	return register
}

func (a *allocator) load(v Vector, keep []Vector) {
	if v.register == none {
		v.register = a.allocRegister(keep)
		a.inRegister[v.register] = v
		a.lines = append(a.lines, fmt.Sprintf(target.load, v.address, strconv.Itoa(v.register)))
	}
}

// allocRegister returns a free register, and spills a value that is not in keep if it must.
func (a *allocator) allocRegister(keep []Vector) int {
	if free := slices.Index(a.inRegister, nil); free >= 0 {
		return free
	}
	var victim Vector
	furthest := -1
	for _, v := range a.inRegister {
		distance := v.nextUse(a.now) - a.now
		if v.address != "" {
			distance *= 2 // evicting it needs no store
		}
		if distance > furthest && !slices.Contains(keep, v) {
			victim, furthest = v, distance
		}
	}
	register := victim.register
	if victim.address == "" {
		victim.address = a.newSlot()
		victim.spilled = true
		a.lines = append(a.lines, fmt.Sprintf(target.store, strconv.Itoa(register), victim.address))
	}
	victim.register = none
	a.inRegister[register] = nil
	return register
}

func (a *allocator) newSlot() string {
	if last := len(a.freeSlots) - 1; last >= 0 {
		slot := a.freeSlots[last]
		a.freeSlots = a.freeSlots[:last]
		return slot
	}
	a.slots++
	return fmt.Sprintf(target.slot, (a.slots-1)*Width)
}

func (a *allocator) release(v Vector) {
	if v.register != none {
		a.inRegister[v.register] = nil
		v.register = none
	}
}

// releaseAll empties the registers. Only constants can be loaded again.
func (a *allocator) releaseAll() {
	for _, v := range a.inRegister {
		if v != nil {
			if !v.constant && v.liveAfter(a.now) {
				panic("a vector is live across a loop boundary")
			}
			a.release(v)
		}
	}
}
