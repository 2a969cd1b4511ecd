package runner

import (
	"fmt"
	"strings"
	"testing"
)

func TestGOMAXPROCSSuffix(t *testing.T) {
	for _, test := range []struct{ printed, known, want string }{
		{"A-2 B/x-2", "A B", "-2"},
		{"A/size-10", "A/size-10", ""},
		{"A/size-10-2", "A/size-10", "-2"},
		{"A/x-2 A/x-2-2", "A/x A/x-2", "-2"},
		{"A/size-10 A/size-20", "A", ""},
		{"", "A", ""},
	} {
		var results []Result
		for name := range strings.FieldsSeq(test.printed) {
			results = append(results, Result{Name: name})
		}
		if got := suffixOf(results, strings.Fields(test.known)); got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

func TestNoTwoCPUsShareACore(t *testing.T) {
	for want, coreOf := range map[string]func(int) string{
		"[1 2 4]": func(cpu int) string { return fmt.Sprint(cpu / 2) },
		"[1 2 3]": func(cpu int) string { return fmt.Sprint(cpu % 3) },
	} {
		if got := (CPUs{1, 2, 3, 4, 5}).firstOfEach(coreOf); fmt.Sprint(got) != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}
