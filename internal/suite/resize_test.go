package suite

import "testing"

func countDistinct(set *Set) int {
	seen := map[string]bool{}
	for i := range set.Answers {
		seen[set.Text(i)] = true
	}
	return len(seen)
}

func TestForBatchAddsDistinctCasesAndRenames(t *testing.T) {
	uniform := Workloads()[0]
	large := uniform.ForBatch(3000)
	if got := countDistinct(large.Load()); got != 3000 {
		t.Errorf("a batch of 3000 has %d distinct cases", got)
	}
	if got, want := large.String(), "shark/uniform/cases=3000"; got != want {
		t.Errorf("got the name %s, want %s", got, want)
	}
	if large.Load().Text(7) != uniform.Load().Text(7) {
		t.Errorf("%s does not start with the cases of %s", large, uniform)
	}
	if small := uniform.ForBatch(32); small.String() != "shark/uniform" || small.Load() != uniform.Load() {
		t.Errorf("a small batch has the workload %s, want %s unchanged", small, uniform)
	}
}

func TestOnlySmallInputsAreLearnable(t *testing.T) {
	for _, w := range Workloads() {
		if w.IsLearnable() {
			t.Errorf("%s is learnable", w)
		}
		small := w.Distinct(16).Repeated(w.Size)
		if !small.IsLearnable() {
			t.Errorf("%s is not learnable", small)
		}
		if got := countDistinct(small.Load()); got != 16 {
			t.Errorf("%s has %d distinct cases", small, got)
		}
	}
}
