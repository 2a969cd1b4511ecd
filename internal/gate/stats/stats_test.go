package stats

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
)

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-9 }

// midrank is the textbook definition, apart from the code under test.
func midrank(x float64, all []float64) float64 {
	rank := 0.5
	for _, other := range all {
		if other < x {
			rank++
		} else if other == x {
			rank += 0.5
		}
	}
	return rank
}

// enumerate gives the two-sided p of the observed subset's rank sum among all allowed subsets.
func enumerate(values []float64, observed uint, allowed func(uint) bool) float64 {
	sum := func(subset uint) (total float64) {
		for i, v := range values {
			total += midrank(v, values) * float64(subset>>i&1)
		}
		return total
	}
	var below, above, all float64
	want := sum(observed)
	for subset := range uint(1) << len(values) {
		if allowed(subset) {
			got := sum(subset)
			if all++; got <= want {
				below++
			}
			if got >= want {
				above++
			}
		}
	}
	return min(2*min(below, above)/all, 1)
}

// coarse values are full of ties and zeros.
func coarse(r *rand.Rand, n int) (values []float64) {
	for range n {
		values = append(values, float64(r.IntN(9)-3))
	}
	return values
}

func TestSignedRankAgainstBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		differences := coarse(r, 1+r.IntN(10))
		var sizes []float64
		var positive uint
		for _, d := range differences {
			if d > 0 {
				positive |= 1 << len(sizes)
			}
			if d != 0 {
				sizes = append(sizes, math.Abs(d))
			}
		}
		if got, want := SignedRank(differences, 0.05).P, enumerate(sizes, positive, func(uint) bool { return true }); !near(got, want) {
			t.Fatalf("%v: p = %v, want %v", differences, got, want)
		}
	}
}

func TestRankSumAgainstBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 200 {
		before, after := coarse(r, 1+r.IntN(6)), coarse(r, 1+r.IntN(5))
		want := enumerate(slices.Concat(after, before), 1<<len(after)-1, func(subset uint) bool { return bits.OnesCount(subset) == len(after) })
		if got := RankSum(before, after, 0.05).P; !near(got, want) {
			t.Fatalf("%v, %v: p = %v, want %v", before, after, got, want)
		}
	}
}

// These are the two-sided 5% and 1% critical values of the standard tables.
func TestCriticalValues(t *testing.T) {
	for n, want := range map[int][2]int{5: {-1, -1}, 6: {0, -1}, 8: {3, 0}, 10: {8, 3}, 20: {52, 37}, 30: {137, 109}} {
		if d := coinSums(oneTo(n)); d.tail(0.025)-1 != want[0] || d.tail(0.005)-1 != want[1] {
			t.Errorf("signed rank, n = %d: got %d and %d, want %v", n, d.tail(0.025)-1, d.tail(0.005)-1, want)
		}
	}
	for n, want := range map[int][2]int{5: {2, 0}, 10: {23, 16}, 20: {127, 105}} {
		if d := subsetSums(oneTo(2*n), n)[n*(n+1)/2:]; d.tail(0.025)-1 != want[0] || d.tail(0.005)-1 != want[1] {
			t.Errorf("rank sum, n = %d: got %d and %d, want %v", n, d.tail(0.025)-1, d.tail(0.005)-1, want)
		}
	}
}

// An interval is exactly the shifts that its test does not reject.
func TestIntervalsInvertTheirTests(t *testing.T) {
	const alpha, nudge = 0.05, 1e-9
	r := rand.New(rand.NewPCG(3, 3))
	draw := func(n int, shift float64) (values []float64) {
		for range n {
			values = append(values, r.NormFloat64()+shift)
		}
		return values
	}
	for _, n := range []int{6, 11, 25, 60} {
		before, after := draw(n+2, 0), draw(n, 1)
		for name, test := range map[string]func([]float64) Shift{
			"signed rank": func(x []float64) Shift { return SignedRank(x, alpha) },
			"rank sum":    func(x []float64) Shift { return RankSum(before, x, alpha) },
		} {
			rejects := func(shift float64) bool {
				moved := slices.Clone(after)
				for i := range moved {
					moved[i] -= shift
				}
				return test(moved).P <= alpha
			}
			if s := test(after); !rejects(s.Low-nudge) || rejects(s.Low+nudge) || rejects(s.Estimate) || rejects(s.High-nudge) || !rejects(s.High+nudge) {
				t.Errorf("%s, n = %d: %+v is not the test's region", name, n, s)
			}
		}
	}
}

func TestApproximationIsCloseToCounting(t *testing.T) {
	ranks := doubledRanks(coarse(rand.New(rand.NewPCG(4, 4)), exactLimit))
	const size = exactLimit / 2
	for _, excess := range []int{100, 300, 400} {
		observed := size*(exactLimit+1) + excess
		got, _ := approximate(ranks, size, observed, 0.05)
		if want := subsetSums(ranks, size).twoSided(observed); math.Abs(got-want) > 0.002+0.05*want {
			t.Errorf("p = %v, but counting gives %v", got, want)
		}
	}
}

func TestTooLittleDataHasNoInterval(t *testing.T) {
	if s := SignedRank([]float64{1, 2, 6}, 0.05); s != (Shift{0.25, 2.75, math.Inf(-1), math.Inf(1)}) {
		t.Errorf("got %+v", s)
	}
}

func TestHolm(t *testing.T) {
	p := []float64{0.04, 0.005, 0.03, 0.01}
	for family, want := range map[int][]float64{4: {0.06, 0.02, 0.06, 0.03}, 40: {1, 0.2, 1, 0.39}} {
		if got := Holm(p, family); !slices.EqualFunc(got, want, near) {
			t.Errorf("in a family of %d: got %v, want %v", family, got, want)
		}
	}
}
