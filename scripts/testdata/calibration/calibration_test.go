// Package calibration is six unlike benchmarks of about a millisecond. Each op
// repeats one unit of work, so that 105 repeats in place of 100 cost 5% more.
package calibration

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var (
	numbers = rand.New(rand.NewPCG(1, 2)).Perm(4096)
	sink    int
)

func repeat(b *testing.B, times int, unit func() int) {
	for b.Loop() {
		for range times {
			sink += unit()
		}
	}
}

func BenchmarkSort(b *testing.B) {
	scratch := make([]int, 512)
	repeat(b, 100, func() int {
		copy(scratch, numbers)
		slices.Sort(scratch)
		return scratch[0]
	})
}

func BenchmarkMap(b *testing.B) {
	counts := make(map[int]int, 512)
	repeat(b, 100, func() int {
		for _, n := range numbers[:512] {
			counts[n]++
		}
		return len(counts)
	})
}

func BenchmarkFormat(b *testing.B) {
	text := make([]byte, 0, 8192)
	repeat(b, 100, func() int {
		text = text[:0]
		for _, n := range numbers[:768] {
			text = strconv.AppendInt(text, int64(n), 10)
		}
		return len(text)
	})
}

func BenchmarkHash(b *testing.B) {
	repeat(b, 100, func() (hash int) {
		for _, n := range numbers {
			hash = (hash ^ n) * 16777619
		}
		return hash
	})
}

func BenchmarkRecurse(b *testing.B) {
	repeat(b, 100, func() int { return fibonacci(16) })
}

func fibonacci(n int) int {
	if n < 2 {
		return n
	}
	return fibonacci(n-1) + fibonacci(n-2)
}

func BenchmarkAllocate(b *testing.B) {
	text := strings.Repeat("one two three ", 128)
	repeat(b, 100, func() int { return len(strings.Fields(text)) })
}
