package simd

import "fmt"

// A Vector is Width bytes. A mask is a Vector with 0xff in the lanes where a condition holds, and 0 elsewhere.
type Vector = *value

// TableSize is the number of entries that LookUp can index, and the length of a row: a 128-bit part
// of a vector. A vector has one row or two. LookUp and interleaving work within each row.
const TableSize = 16

// Unsigned lane-wise operations.
var (
	And   = and.of
	Or    = or.of
	Xor   = xor.of
	Add   = add.of
	Sub   = sub.of
	Min   = minimum.of
	Max   = maximum.of
	Equal = equal.of
)

func (op operation) of(a, b Vector) Vector { return target.binary(op, a, b) }

// Less is the mask of a < b, for values under 128.
func Less(a, b Vector) Vector { return less.of(a, b) }

// IsZero is the mask of x == 0.
func IsZero(x Vector) Vector { return Equal(x, Splat(0)) }

// AndNot is x where mask does not hold, and 0 where it does.
func AndNot(mask, x Vector) Vector { return andNot.of(mask, x) }

// Choose is yes where mask holds, and no elsewhere.
func Choose(mask, yes, no Vector) Vector { return target.choose(mask, yes, no) }

// ChooseByTopBit is yes where x is 128 or more, and no elsewhere.
func ChooseByTopBit(x, yes, no Vector) Vector { return Choose(target.topBitAsMask(x), yes, no) }

// LowNibble is x % 16.
func LowNibble(x Vector) Vector { return And(x, Splat(0x0f)) }

// HighNibble is x / 16.
func HighNibble(x Vector) Vector { return target.highNibble(x) }

// LookUp is table[index] for an index under 16, and 0 for one of 128 or more.
// For other indexes, the result depends on the target.
func LookUp(table, index Vector) Vector { return lookUp.of(table, index) }

// WrapIndexes changes indexes under 128 so that LookUp takes them modulo 16.
func WrapIndexes(indexes Vector) Vector { return target.wrapIndexes(indexes) }

// LimitIndexes changes indexes so that LookUp gives 0 for all past 15.
func LimitIndexes(indexes Vector) Vector { return target.limitIndexes(indexes) }

// InterleaveLow is a[0], b[0], a[1], b[1] and so on, for the first half of each row.
func InterleaveLow(a, b Vector) Vector { return interleaveLow.of(a, b) }

// InterleaveHigh is the same for the second half.
func InterleaveHigh(a, b Vector) Vector { return interleaveHigh.of(a, b) }

// Slide returns Width bytes of the concatenation of a and b, starting at an offset of at most TableSize.
func Slide(a, b Vector, offset int) Vector { return target.slide(a, b, offset) }

// Constant is the constant that has entry(lane) in each lane.
func Constant(entry func(lane int) byte) Vector {
	var lanes []byte
	for lane := range Width {
		lanes = append(lanes, entry(lane))
	}
	return constantBytes(lanes)
}

func constantBytes(lanes []byte) Vector {
	key := string(lanes)
	if constantByBytes[key] == nil {
		constantByBytes[key] = &value{
			address:  fmt.Sprintf(target.constant, len(constants)),
			register: none,
			constant: true,
		}
		constants = append(constants, lanes...)
	}
	return constantByBytes[key]
}

// Mask is a constant mask.
func Mask(holds func(lane int) bool) Vector {
	return Constant(func(lane int) byte {
		if holds(lane) {
			return 0xff
		}
		return 0
	})
}

// Table is the constant that has the entries in each row.
func Table(entry func(index int) byte) Vector {
	return Constant(func(lane int) byte { return entry(lane % TableSize) })
}

// TableOf is Table for entries that are in an array.
func TableOf(entries [TableSize]byte) Vector {
	return Table(func(index int) byte { return entries[index] })
}

// Splat is the constant that has b in every lane.
func Splat(b byte) Vector { return Table(func(int) byte { return b }) }

// At is the vector that is currently at an address. The load is deferred until the vector is needed,
// or until a Store to the same address. No other store may overlap it before then.
func At(from Address) Vector {
	v := &value{address: from.String(), register: none, liveFrom: len(current.code)}
	current.loaded = append(current.loaded, v)
	return v
}

// Store writes x.
func Store(to Address, x Vector) {
	record(instruction{
		text:     fmt.Sprintf(target.store, "#0", to),
		operands: []Vector{x},
		storesTo: to.String(),
	})
}

// StoreRow writes the first row of x. No At may overlap it.
func StoreRow(to Address, x Vector) {
	record(instruction{text: fmt.Sprintf(target.storeRow, "#0", to), operands: []Vector{x}})
}

// LoadTable loads 16 bytes into every row.
func LoadTable(from Address) Vector { return target.loadTable(from) }

// LoadTableAt is LoadTable from tables plus the byte at offset.
func LoadTableAt(tables, offset Address) Vector { return target.loadTableAt(tables, offset) }

// LoadRows loads rows that lie that many bytes apart.
func LoadRows(first Address, apart int) Vector { return target.loadRows(first, apart) }

// GatherRows loads each row from an element of array, whose elements have 1<<sizeLog2 bytes.
// Row r comes from element indexes[r*TableSize], where an index has two bytes.
func GatherRows(array Address, sizeLog2 int, indexes Address) Vector {
	return target.gatherRows(array, sizeLog2, indexes)
}

// LoadPairs loads Width pairs of bytes.
func LoadPairs(from Address) (firsts, seconds Vector) { return target.loadPairs(from) }

// StorePairs is the inverse of LoadPairs.
func StorePairs(to Address, firsts, seconds Vector) { target.storePairs(to, firsts, seconds) }

// ScatterMax raises table[indexes[lane]] to values[lane], where an index has two bytes.
// It goes lane by lane, so lanes may share an index. It may read three bytes past the values.
//
// Some cores, and others while speculative store bypass is disabled, start no load until they know the address of
// every earlier store. So it loads each index a few lanes ahead, and no load has to wait for the one before.
func ScatterMax(table, indexes, values Address) {
	start := Pointer(table).base
	ahead := [...]string{newPointer(), newPointer(), newPointer(), newPointer()}
	for next := range Width + len(ahead) {
		index := ahead[next%len(ahead)]
		if lane := next - len(ahead); lane >= 0 {
			target.storeMax(start, index, values.Plus(lane))
		}
		if next < Width {
			scalar(target.loadUint16, indexes.Plus(2*next), index)
		}
	}
	current.pointers -= 1 + len(ahead)
}

// Gather is tables[lane][indexes[lane]], where tables is a Pointer, and each lane has a table of 256 bytes.
// Neither target has an instruction for that, so it goes lane by lane. It may overwrite two vectors at scratch.
func Gather(tables, indexes, scratch Address) Vector { return target.gather(tables, indexes, scratch) }

// StoreBits writes a bit for each lane of mask.
func StoreBits(to Address, mask Vector) { target.storeBits(to, mask) }

// StoreLength writes the distance from start to a Pointer, in two bytes.
func StoreLength(to, start, end Address) { target.storeLength(to, start, end.base) }

// Prefetch starts loading a cache line. It never faults.
func Prefetch(at Address) { target.prefetch(at) }
