package benchfile

import (
	"strings"
	"testing"
)

func TestPatternsMatchAsInGoTest(t *testing.T) {
	for _, test := range []struct {
		pattern, name string
		matches       bool
		within        string
	}{
		{"Sort$", "BenchmarkSort/n=1", true, "^F$"},
		{"Sort$", "BenchmarkSorted", false, ""},
		{"n=1", "BenchmarkSort/n=1", false, ""},
		{"Sort/n=1", "BenchmarkSort", false, "^F$/n=1"},
		{"//b", "BenchmarkSort/a/b", true, "^F$//b"},
		{"Map/x|Sort/(y|z)|./[/|]", "BenchmarkSort/z", true, "^F$/(y|z)|^F$/[/|]"},
		{"Sort/two words", "BenchmarkSort/two_words", true, "^F$/two_words"},
		{Exactly("BenchmarkSort/a|b(c"), "BenchmarkSort/a|b(c", true, `^F$/^a\|b\(c$`},
	} {
		p, err := ParsePattern(test.pattern)
		if err != nil {
			t.Fatal(err)
		}
		function, _, _ := strings.Cut(test.name, "/")
		matches := p.Matches(test.name)
		within := p.Within(function, "F")
		if matches != test.matches || within != test.within {
			t.Errorf("%s on %s: got %v and %q", test.pattern, test.name, matches, within)
		}
	}
	if _, err := ParsePattern("a/("); err == nil {
		t.Error("an invalid pattern was accepted")
	}
}
