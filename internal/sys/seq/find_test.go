package seq

import (
	"fmt"
	"testing"
)

func TestOrderOfResults(t *testing.T) {
	words := []string{"bb", "a", "cc", "a"}
	length := func(word string) int { return len(word) }
	found, _ := Find(words, func(word string) bool { return word > "bb" })
	for want, got := range map[string]string{
		"cc":          found,
		"[bb a]":      fmt.Sprint(DistinctBy(words, length)),
		"[bb a cc]":   fmt.Sprint(Distinct(words)),
		"[a b bb cc]": fmt.Sprint(Union(words, []string{"b"})),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
