//go:build ignore

// This file has the variables of probe.PaddingFlags. Their names make the linker put their values among the strings.

package cfg

import (
	"runtime"
	_ "unsafe" // for go:linkname
)

//go:linkname padding0 go:string.padding0
//go:linkname padding1 go:string.padding1
//go:linkname padding2 go:string.padding2
//go:linkname padding3 go:string.padding3
//go:linkname padding4 go:string.padding4
//go:linkname padding5 go:string.padding5
//go:linkname padding6 go:string.padding6
//go:linkname padding7 go:string.padding7

var padding0, padding1, padding2, padding3, padding4, padding5, padding6, padding7 string

func init() {
	runtime.KeepAlive(padding0 == padding1 || padding2 == padding3 || padding4 == padding5 || padding6 == padding7)
}
