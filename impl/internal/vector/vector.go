// Package vector runs both puzzles in the 32 byte lanes of AVX2 registers. It
// is the layout of avx2, and hybrid builds on it.
//
// The assembly is written by the generators in the gen directory, whose
// comments explain the kernels. Nothing here may run unless Unavailable is nil.
package vector

//go:generate go run -C gen . -out ../kernels_amd64.s -stubs ../kernels_amd64.go -pkg vector

// Width is the number of lanes.
const Width = 32

// A lanes holds one byte of each of Width states.
type lanes = [Width]uint8
