package verdict

import "strings"

// A Why says where a row's change went. It has no bearing on the verdict.
// All its figures are for one op, and its places are as in "codec/read.go:12".
type Why struct {
	Functions   []FunctionChange `json:"functions,omitempty"` // the greatest rise first
	Statements  *Medians         `json:"statements,omitempty"`
	Blocks      []BlockChange    `json:"blocks,omitempty"`
	Allocations []SiteChange     `json:"allocations,omitempty"`
	Compiler    []Finding        `json:"compiler,omitempty"`
	Notes       []string         `json:"notes,omitempty"` // what is weak or missing
	Pprof       string           `json:"pprof,omitempty"` // the command that shows the profiles
}

// A Place is somewhere in a function.
type Place struct {
	Function string `json:"function"`
	At       string `json:"at,omitempty"`
}

func (p Place) String() string { return strings.TrimSpace(p.Function + " " + p.At) }

// A FunctionChange is the time in a function, and in the unchanged code that it calls.
type FunctionChange struct {
	Place
	Time    Medians `json:"ns"`
	Changed bool    `json:"changed"`             // its source or its compiled code differs
	Mostly  string  `json:"mostly_in,omitempty"` // the callee that has most of the rise
}

// A BlockChange is the statements executed in a block of source.
type BlockChange struct {
	Place
	Statements Medians `json:"statements"`
}

// A SiteChange is what a function allocates.
type SiteChange struct {
	Place
	Allocs Medians `json:"allocs"`
	Bytes  Medians `json:"bytes"`
}

// A Finding is something that the compiler does differently.
type Finding struct {
	Place
	Text string `json:"text"`
}
