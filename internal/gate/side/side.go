// Package side names the two sides of a comparison. Per-side data is an array
// of two elements, indexed by these constants.
package side

// The sides.
const (
	Old = iota
	New
)
