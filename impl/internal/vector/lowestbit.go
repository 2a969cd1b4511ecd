package vector

// lowestBit is bits.TrailingZeros64 for a word that is not 0. On amd64, Go compiles that
// to BSF, which is slower on Zen 3 than this multiplication by a de Bruijn sequence.
func lowestBit(word uint64) uint { return uint(bitByProduct[(word&-word)*deBruijn>>58]) % 64 }

const deBruijn = 0x022fdd63cc95386d

var bitByProduct = func() (table [64]uint8) {
	for bit := range table {
		table[uint64(deBruijn)<<bit>>58] = uint8(bit)
	}
	return table
}()
