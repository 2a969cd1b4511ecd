// Package all lists the implementations. Tests, benchmarks and commands take
// theirs from here, so a new one needs a line in this file and no other edit.
package all

import (
	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/impl/arena"
	"github.com/boardbench/boardbench/impl/avx2"
	"github.com/boardbench/boardbench/impl/bitpack"
	"github.com/boardbench/boardbench/impl/hybrid"
	"github.com/boardbench/boardbench/impl/memo"
	"github.com/boardbench/boardbench/impl/neon"
	"github.com/boardbench/boardbench/impl/structs"
)

// Implementations returns every implementation, available here or not.
// The first is the baseline against which speed-ups are given.
func Implementations() []impl.Implementation {
	return []impl.Implementation{
		structs.Implementation(),
		arena.Implementation(),
		bitpack.Implementation(),
		memo.Implementation(),
		avx2.Implementation(),
		neon.Implementation(),
		hybrid.Implementation(),
	}
}
