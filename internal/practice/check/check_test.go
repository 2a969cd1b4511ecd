package check

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/boardbench/boardbench/internal/practice/mistake"
	"github.com/boardbench/boardbench/puzzle"
)

// checkFunction checks a solver in this process, with hard cases and count random ones.
func checkFunction[C puzzle.Case](t *testing.T, s Subject[C], count int, solve func(C) int) Report {
	report, err := s.check(t.Context(), func(_ context.Context, input string, want int) (attempt, error) {
		c, err := s.NewReader(strings.NewReader(input), "case").Read()
		if err != nil {
			return attempt{}, err
		}
		if got := solve(c); got != want {
			return attempt{Fault: WrongAnswer, output: strconv.Itoa(got)}, nil
		}
		return attempt{output: strconv.Itoa(want)}, nil
	}, Options{Budget: time.Minute, Count: count, Jobs: 2})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestShark(t *testing.T)  { testSubject(t, Shark(), 7) }
func TestStacks(t *testing.T) { testSubject(t, Stacks(), 9) }

func testSubject[C puzzle.Case](t *testing.T, s Subject[C], kinds int) {
	right := func(c C) int {
		answer, _ := s.Oracle(c)
		return answer
	}
	report := checkFunction(t, s, 50, right)
	if report.Failure != nil || report.Hard != len(s.hard) || report.Random != 50 {
		t.Errorf("a right solution gets %+v", report)
	}
	offByOne := func(c C) int { return right(c) + 1 }
	if f := checkFunction(t, s, 0, offByOne).Failure; f == nil || len(f.Mistakes) > 0 || !f.Shrunk {
		t.Errorf("an unknown mistake gets %+v", f)
	}
	sameName := func(a, b mistake.Mistake[C]) bool { return a.Name == b.Name }
	if got := len(slices.CompactFunc(slices.Clone(s.mistakes), sameName)); got != kinds {
		t.Errorf("%d kinds of mistake are known, want %d", got, kinds)
	}

	for _, m := range s.mistakes {
		f := checkFunction(t, s, 0, m.Solve).Failure
		if f == nil || !slices.Equal(f.Mistakes, []string{m.Name + ": " + m.Rule}) {
			t.Errorf("%s: the hard cases alone give %+v", m.Name, f)
			continue
		}
		c, err := s.NewReader(strings.NewReader(f.Input), "shrunk").Read()
		if err != nil || right(c) != f.Want || m.Solve(c) == f.Want {
			t.Errorf("%s does not fail on its shrunk case (%v):\n%s", m.Name, err, f.Input)
		}
	}
}

func TestJavaNames(t *testing.T) {
	const main = "public static void main(String[] a) {}"
	for _, test := range []struct{ source, file, class string }{
		{"public class Main {" + main + "}", "Main", "Main"},
		{"package 백준.g2; // class 주석 {\npublic final class 상어 {" + main + "}", "상어", "백준.g2.상어"},
		{"class Fish { char c = '{'; } class Solution {" + main + "}", "Main", "Solution"},
		{"/* public class Old { */ public class A { public static class B {}" + main + "}", "A", "A"},
		{`public class A { String s = "void main("; }`, "A", ""},
	} {
		if file, class := javaNames(test.source); file != test.file || class != test.class {
			t.Errorf("%s: got %s and %s, want %s and %s", test.source, file, class, test.file, test.class)
		}
	}
}
