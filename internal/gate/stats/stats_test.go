package stats

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
)

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-9 }

// midrank is the textbook definition, independent of the code under test.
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

// bruteForceP returns the two-sided p-value of the observed subset's rank sum among all allowed subsets.
func bruteForceP(values []float64, observed uint, allowed func(uint) bool) float64 {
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
			all++
			if got <= want {
				below++
			}
			if got >= want {
				above++
			}
		}
	}
	return min(2*min(below, above)/all, 1)
}

// tiedValues returns n small integers, so that there are many ties and zeros.
func tiedValues(r *rand.Rand, n int) (values []float64) {
	for range n {
		values = append(values, float64(r.IntN(9)-3))
	}
	return values
}

func TestSignedRankAgainstBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		differences := tiedValues(r, 1+r.IntN(10))
		var magnitudes []float64
		var positive uint
		for _, d := range differences {
			if d > 0 {
				positive |= 1 << len(magnitudes)
			}
			if d != 0 {
				magnitudes = append(magnitudes, math.Abs(d))
			}
		}
		want := bruteForceP(magnitudes, positive, func(uint) bool { return true })
		if got := SignedRank(differences, 0.05).P; !near(got, want) {
			t.Fatalf("%v: p = %v, want %v", differences, got, want)
		}
	}
}

func TestRankSumAgainstBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 200 {
		before := tiedValues(r, 1+r.IntN(6))
		after := tiedValues(r, 1+r.IntN(5))
		sameSize := func(subset uint) bool { return bits.OnesCount(subset) == len(after) }
		want := bruteForceP(slices.Concat(after, before), 1<<len(after)-1, sameSize)
		if got := RankSum(before, after, 0.05).P; !near(got, want) {
			t.Fatalf("%v, %v: p = %v, want %v", before, after, got, want)
		}
	}
}

// These are the two-sided 5% and 1% critical values of the standard tables.
func TestCriticalValues(t *testing.T) {
	critical := func(d distribution) [2]int { return [2]int{d.tailSize(0.025) - 1, d.tailSize(0.005) - 1} }
	signedRank := map[int][2]int{5: {-1, -1}, 6: {0, -1}, 8: {3, 0}, 10: {8, 3}, 20: {52, 37}, 30: {137, 109}}
	for n, want := range signedRank {
		if got := critical(signedRankSums(untiedRanks(n))); got != want {
			t.Errorf("signed rank, n = %d: got %v, want %v", n, got, want)
		}
	}
	rankSum := map[int][2]int{5: {2, 0}, 10: {23, 16}, 20: {127, 105}}
	for n, want := range rankSum {
		minSum := n * (n + 1) / 2
		if got := critical(subsetSums(untiedRanks(2*n), n)[minSum:]); got != want {
			t.Errorf("rank sum, n = %d: got %v, want %v", n, got, want)
		}
	}
}

// An interval is exactly the shifts that its test does not reject.
func TestIntervalsInvertTheirTests(t *testing.T) {
	const alpha, epsilon = 0.05, 1e-9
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
			s := test(after)
			rejectsOutside := rejects(s.Low-epsilon) && rejects(s.High+epsilon)
			rejectsInside := rejects(s.Low+epsilon) || rejects(s.Estimate) || rejects(s.High-epsilon)
			if !rejectsOutside || rejectsInside {
				t.Errorf("%s, n = %d: %+v is not the test's acceptance region", name, n, s)
			}
		}
	}
}

func TestApproximationIsCloseToExact(t *testing.T) {
	ranks := doubledRanks(tiedValues(rand.New(rand.NewPCG(4, 4)), exactLimit))
	const size = exactLimit / 2
	for _, excess := range []int{100, 300, 400} {
		observed := size*(exactLimit+1) + excess
		got, _ := normalApproximation(ranks, size, observed, 0.05)
		if want := subsetSums(ranks, size).twoSidedP(observed); math.Abs(got-want) > 0.002+0.05*want {
			t.Errorf("p = %v, but the exact value is %v", got, want)
		}
	}
}

func TestTooLittleDataHasNoInterval(t *testing.T) {
	want := Shift{P: 0.25, Estimate: 2.75, Low: math.Inf(-1), High: math.Inf(1)}
	if s := SignedRank([]float64{1, 2, 6}, 0.05); s != want {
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
