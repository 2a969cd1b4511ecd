package simd

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

const none = -1

type value struct {
	home     string // where it is in memory, if anywhere
	register int
	constant bool
	spilled  bool  // its home is a slot
	since    int   // the instruction before which At saw it at its home
	uses     []int // the instructions that have yet to read it
}

// nextUse is the first instruction after now that reads v.
func (v *value) nextUse(now int) int {
	if i, _ := slices.BinarySearch(v.uses, now+1); i < len(v.uses) {
		return v.uses[i]
	}
	return math.MaxInt32
}

func (v *value) liveAfter(now int) bool { return v.nextUse(now) < math.MaxInt32 }

// An allocator gives registers to the values of one kernel. The code is straight,
// so it can follow Belady's rule: when it needs a register, it takes the one whose
// value is wanted last.
type allocator struct {
	lines     []string
	now       int
	holders   []Vector // by register
	freeSlots []string
	slots     int
}

// allocate returns the kernel's lines of assembly, and how many slots it spills to.
func allocate(k *kernel) (lines []string, slots int) {
	for i, in := range k.code {
		for _, v := range in.operands {
			v.uses = append(v.uses, i)
		}
	}
	a := &allocator{holders: make([]Vector, target.registers)}
	for i, in := range k.code {
		a.now = i
		for _, v := range k.loaded {
			live := v.since <= i && v.liveAfter(i-1)
			switch {
			case live && in.endsBlock:
				panic(k.name + ": a loaded vector crosses the edge of a loop")
			case live && in.storesTo != "" && v.home == in.storesTo:
				a.load(v, nil)
				v.home = ""
			}
		}
		a.translate(in)
		if in.endsBlock {
			a.forget()
		}
	}
	a.forget()
	for _, v := range constant {
		v.uses = nil
	}
	return a.lines, a.slots
}

func (a *allocator) translate(in instruction) {
	operands := slices.Clone(in.operands)
	if in.commutes && operands[0].register == none {
		operands[0], operands[1] = operands[1], operands[0]
	}
	for i, v := range operands {
		if folded := i == 1 && in.foldable && a.betterInMemory(v); !folded {
			a.load(v, operands)
		}
	}
	text := in.text
	for i, v := range operands {
		text = fill(text, strconv.Itoa(i), v)
	}

	register := none
	if in.overwrites {
		register = a.takeOver(operands)
	}
	dead := slices.DeleteFunc(operands, func(v Vector) bool { return v.liveAfter(a.now) })
	for _, v := range dead {
		a.release(v)
	}
	if in.result != nil {
		if register == none {
			register = a.vacate(nil)
		}
		in.result.register, a.holders[register] = register, in.result
		text = fill(text, "r", in.result)
	}
	a.lines = append(a.lines, text)
	// Only now, or a spill for the result could overwrite an operand that is read from its slot.
	for _, v := range dead {
		if v.spilled {
			a.freeSlots, v.spilled = append(a.freeSlots, v.home), false
		}
	}
}

func fill(text, place string, v Vector) string {
	number, operand := strconv.Itoa(v.register), v.home
	if v.register != none {
		operand = fmt.Sprintf(target.register, number)
	}
	return strings.NewReplacer("{"+place+"}", operand, "#"+place, number).Replace(text)
}

// betterInMemory reports whether a register has a better use than keeping v.
func (a *allocator) betterInMemory(v Vector) bool {
	if !v.liveAfter(a.now) {
		return true
	}
	return !slices.ContainsFunc(a.holders, func(held Vector) bool { return held == nil || held.nextUse(a.now) > v.nextUse(a.now) })
}

// takeOver returns a register that holds the first operand, and may be overwritten.
func (a *allocator) takeOver(operands []Vector) int {
	first := operands[0]
	if !first.liveAfter(a.now) {
		return first.register
	}
	register := a.vacate(operands)
	a.lines = append(a.lines, fmt.Sprintf(target.copy, strconv.Itoa(first.register), strconv.Itoa(register)))
	return register
}

func (a *allocator) load(v Vector, keep []Vector) {
	if v.register == none {
		v.register = a.vacate(keep)
		a.holders[v.register] = v
		a.lines = append(a.lines, fmt.Sprintf(target.load, v.home, strconv.Itoa(v.register)))
	}
}

// vacate returns a free register, and spills a value that is not in keep if it must.
func (a *allocator) vacate(keep []Vector) int {
	if free := slices.Index(a.holders, nil); free >= 0 {
		return free
	}
	var victim Vector
	furthest := -1
	for _, v := range a.holders {
		distance := v.nextUse(a.now) - a.now
		if v.home != "" {
			distance *= 2 // it leaves without a store
		}
		if distance > furthest && !slices.Contains(keep, v) {
			victim, furthest = v, distance
		}
	}
	register := victim.register
	if victim.home == "" {
		victim.home, victim.spilled = a.newSlot(), true
		a.lines = append(a.lines, fmt.Sprintf(target.store, strconv.Itoa(register), victim.home))
	}
	victim.register, a.holders[register] = none, nil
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
		a.holders[v.register], v.register = nil, none
	}
}

// forget empties the registers. Only constants can be loaded again.
func (a *allocator) forget() {
	for _, v := range a.holders {
		if v != nil {
			if !v.constant && v.liveAfter(a.now) {
				panic("a vector crosses the edge of a loop")
			}
			a.release(v)
		}
	}
}
