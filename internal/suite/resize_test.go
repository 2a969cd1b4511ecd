package suite

import "testing"

func distinct(set *Set) int {
	seen := map[string]bool{}
	for i := range set.Answers {
		seen[set.Text(i)] = true
	}
	return len(seen)
}

func TestALargeBatchHasDistinctCasesAndANewName(t *testing.T) {
	uniform := Workloads()[0]
	large := uniform.ForBatch(3000)
	if set := large.Load(); distinct(set) != 3000 || large.String() != "shark/uniform/cases=3000" || set.Text(7) != uniform.Load().Text(7) {
		t.Errorf("%s has %d distinct cases", large, distinct(set))
	}
	if small := uniform.ForBatch(32); small.String() != "shark/uniform" || small.Load() != uniform.Load() {
		t.Errorf("a small batch has the workload %s", small)
	}
}

func TestOnlyASmallInputIsLearnable(t *testing.T) {
	for _, w := range Workloads() {
		if w.IsLearnable() {
			t.Errorf("%s is", w)
		}
		if few := w.Distinct(16).Repeated(w.Size); !few.IsLearnable() || distinct(few.Load()) != 16 {
			t.Errorf("%s is not", few)
		}
	}
}
