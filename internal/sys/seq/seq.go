// Package seq holds the operations on slices that package slices lacks.
package seq

// Filter returns the items that keep accepts, in order, in a new slice. It is nil if there are none.
func Filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
