// Package seq holds the operations on slices that package slices lacks.
package seq

import (
	"cmp"
	"slices"
)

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

// Map returns the result of convert for each of items.
func Map[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// GroupBy splits items into groups with equal keys, in the order in which the keys first appear.
func GroupBy[T any, K comparable](items []T, keyOf func(T) K) (groups [][]T) {
	index := map[K]int{}
	for _, item := range items {
		key := keyOf(item)
		if _, seen := index[key]; !seen {
			index[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], item)
	}
	return groups
}

// Find returns the first item that matches, or the zero value and false.
func Find[T any](items []T, matches func(T) bool) (item T, ok bool) {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return items[i], true
	}
	return item, false
}

// DistinctBy returns the first item with each key.
func DistinctBy[T any, K comparable](items []T, keyOf func(T) K) []T {
	return Map(GroupBy(items, keyOf), func(group []T) T { return group[0] })
}

// Distinct returns items without repeats.
func Distinct[T comparable](items []T) []T { return DistinctBy(items, func(item T) T { return item }) }

// Union returns the items of all sets, sorted and without repeats.
func Union[T cmp.Ordered](sets ...[]T) []T {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(sets...))))
}
