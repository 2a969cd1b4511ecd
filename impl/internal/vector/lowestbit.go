package vector

import "math/bits"

// lowestBit is bits.TrailingZeros64 for a word that is not 0. On amd64, Go compiles that
// to BSF, which is slower on Zen 3 than counting the bits below.
func lowestBit(word uint64) uint { return uint(bits.OnesCount64((word-1)&^word)) % 64 }
