package simd

// A bitList names the registers that ListBits uses.
type bitList struct {
	tables string // 256 counts of a byte's set bits, and then 256 words with their positions
	end    string // of the list so far
	first  string // the position of the next byte's first bit, in each byte
	eights string // 8 in each byte, which advances first
}

// ListBits writes the positions of the set bits that StoreBits wrote for that many masks, a byte each, and then
// calls StoreLength. It has no branch, and may write arbitrary bytes up to the list's maximum length.
func ListBits(list, count, bits Address, masks int) {
	l := bitList{
		tables: newPointer(),
		end:    newPointer(),
		first:  newPointer(),
		eights: newPointer(),
	}
	scalar(target.addressOf, constantBytes(bitTables()).address, l.tables)
	scalar(target.addOffset, list.offset, list.base, l.end)
	scalar(target.setCounter, 0, l.first)
	scalar(target.setCounter, 0x0808080808080808, l.eights)
	for i := range masks {
		target.appendPositions(l, bits.Plus(i*Width/8))
	}
	StoreLength(count, list, Address{base: l.end})
	current.pointers -= 4
}

func bitTables() []byte {
	counts, positions := make([]byte, 256), make([]byte, 8*256)
	for set := range 256 {
		for bit := range 8 {
			if set&(1<<bit) != 0 {
				positions[8*set+int(counts[set])] = byte(bit)
				counts[set]++
			}
		}
	}
	return append(counts, positions...)
}
