package main

import . "github.com/boardbench/boardbench/impl/internal/vector/gen/simd"

// transpose returns the first count columns of 16 rows of 16 bytes, by four perfect shuffles.
func transpose(load func(row int) Vector, count int) []Vector {
	var shuffle func(first, stride, count int) []Vector // of the rows first, first+stride and so on
	shuffle = func(first, stride, count int) (columns []Vector) {
		if stride == TableSize {
			return []Vector{load(first)}
		}
		evens := shuffle(first, 2*stride, (count+1)/2)
		odds := shuffle(first+stride, 2*stride, (count+1)/2)
		for i := range count {
			interleave := InterleaveLow
			if i%2 == 1 {
				interleave = InterleaveHigh
			}
			columns = append(columns, interleave(evens[i/2], odds[i/2]))
		}
		return columns
	}
	return shuffle(0, 1, count)
}
