// Package causes has a function for each common cause of a slowdown. The files
// that end in .planted have the causes, and a harmless edit in code that every row runs.
package causes

import (
	"strconv"
	"sync"
)

// background is the work that all rows share.
//
//go:noinline
func background(values []int) (hash int) {
	for _, v := range values {
		hash = (hash ^ v) * 16777619
	}
	return hash
}

var text []byte

//go:noinline
func moreWork(values []int) int {
	for _, v := range values[:64] {
		text = strconv.AppendInt(text[:0], int64(v), 10)
	}
	return len(text)
}

func inlining(sum, v int) int { return sum + v>>1 }

//go:noinline
func callsInlining(values []int) (sum int) {
	for _, v := range values {
		sum = inlining(sum, v)
	}
	return sum
}

type pair struct{ low, high int }

var last *pair

//go:noinline
func escape(v int) int {
	p := pair{v & 15, v >> 4}
	return p.low + p.high
}

//go:noinline
func boundsCheck(a, b, c []int, table *[256]int) (sum int) {
	b, c = b[:len(a)], c[:len(a)]
	for i := range a {
		sum += table[uint8(a[i])] + table[uint8(b[i])] + table[uint8(c[i])]
	}
	return sum
}

type record struct {
	key     int
	payload [3]int
}

var records [2]record

//go:noinline
func largerStruct(v int) int {
	records[v&1] = records[1-v&1]
	return records[0].key
}

var (
	mu    sync.Mutex
	total int
)

//go:noinline
func lock(v int) int {
	total += v
	return total
}

var (
	bySlice = make([]int, 256)
	byMap   = map[int]int{}
)

//go:noinline
func mapForSlice(v int) int {
	bySlice[v&255]++
	return v
}

func lookUp() *[256]int { return (*[256]int)(bySlice) }
