// Gen writes the AVX2 kernels of package vector. It is a module of its own, so
// that users of the solvers do not depend on avo.
//
// The helpers in ops.go return a fresh register for each result, which lets
// the kernels read as expressions over 32 bytes at a time.
package main

import . "github.com/mmcloughlin/avo/build"

func main() {
	ConstraintExpr("!purego")
	plant()
	expand()
	survey()
	play()
	watch()
	prefetch()
	Generate()
}
