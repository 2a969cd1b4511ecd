// Package lists finds items in slices, and removes repeats from them.
package lists

import (
	"cmp"
	"slices"

	"github.com/boardbench/boardbench/internal/sys/seq"
)

// Find returns the first item that matches, or the zero value and false.
func Find[T any](items []T, matches func(T) bool) (item T, ok bool) {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return items[i], true
	}
	return item, false
}

// DistinctBy returns the first item with each key.
func DistinctBy[T any, K comparable](items []T, keyOf func(T) K) []T {
	return seq.Map(seq.GroupBy(items, keyOf), func(group []T) T { return group[0] })
}

// Distinct returns items without repeats.
func Distinct[T comparable](items []T) []T { return DistinctBy(items, func(item T) T { return item }) }

// Union returns the items of all sets, sorted and without repeats.
func Union[T cmp.Ordered](sets ...[]T) []T {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(sets...))))
}
