// Package side names the two sides of a comparison. What both have is an array of two, indexed by them.
package side

// The sides.
const (
	Old = iota
	New
)
