package runner

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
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

func TestOnlyFailuresAreRetriedAlone(t *testing.T) {
	var running atomic.Int32
	var alone []int
	err := CPUs{0, 1}.EachWithRetry(t.Context(), 6, func(i, _ int, isRetry bool) error {
		others := running.Add(1) - 1
		defer running.Add(-1)
		switch {
		case isRetry && others == 0:
			alone = append(alone, i)
		case i%2 == 1:
			return new(Failure)
		}
		return nil
	})
	if err != nil || !slices.Equal(alone, []int{1, 3, 5}) {
		t.Errorf("got %v, %v", alone, err)
	}
	for _, want := range []error{&Failure{Hung: true}, errors.ErrUnsupported} {
		err := CPUs{0}.EachWithRetry(t.Context(), 1, func(_, _ int, isRetry bool) error {
			if isRetry {
				t.Errorf("it was retried after %v", want)
			}
			return want
		})
		if !errors.Is(err, want) {
			t.Error(err)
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
