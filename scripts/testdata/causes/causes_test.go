package causes

import (
	"math/rand/v2"
	"testing"

	"example.com/dep"
)

var sink int

func with(b *testing.B, work func(values []int) int) {
	values := rand.New(rand.NewPCG(1, 2)).Perm(1024)
	for range 20_000 { // a set-up that must not be blamed
		sink += background(values[:200])
	}
	for b.Loop() {
		sink += background(values) + work(values)
	}
}

func each(count int, work func(int) int) func([]int) int {
	return func(values []int) (sum int) {
		for _, v := range values[:count] {
			sum += work(v)
		}
		return sum
	}
}

func BenchmarkMoreWork(b *testing.B)     { with(b, moreWork) }
func BenchmarkInlining(b *testing.B)     { with(b, callsInlining) }
func BenchmarkEscape(b *testing.B)       { with(b, each(32, escape)) }
func BenchmarkLargerStruct(b *testing.B) { with(b, each(64, largerStruct)) }
func BenchmarkLock(b *testing.B)         { with(b, each(128, lock)) }
func BenchmarkMapForSlice(b *testing.B)  { with(b, each(64, mapForSlice)) }

func BenchmarkDependency(b *testing.B) {
	with(b, func(values []int) int { return dep.Dependency(values[:128]) })
}

func BenchmarkBoundsCheck(b *testing.B) {
	with(b, func(values []int) (sum int) {
		for range 4 {
			sum += boundsCheck(values, values, values, lookUp())
		}
		return sum
	})
}
