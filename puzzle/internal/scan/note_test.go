package scan

import "testing"

// Each note comes after the second case of a text that began with "~ 7 ~".
func TestRules(t *testing.T) {
	c := context{finished: 2, titles: []string{tokenize("~ 7 ~").shape()}}
	type example struct {
		text   string
		kind   noteKind
		number int
	}
	examples := map[string][]example{
		"mistyped": {
			{"3l", mistypedAnswer, 0},
			{"answer: l3", mistypedAnswer, 0},
			{"=> 12345678901", mistypedAnswer, 0},
		},
		"no number": {
			{"-----", label, 0},
			{"Output:", label, 0},
			{"saved 2026-01-05 at 12:30", label, 0},
			{"https://example.com:80/problem/19236", label, 0},
		},
		"like an earlier title": {{"~ 12 ~", label, 0}},
		"only symbols": {
			{"99", bareNumber, 99},
			{"99 # by hand", answer, 99},
			{"99 (by hand)", answer, 99},
			{"**99**", answer, 99},
			{"▶ -1", answer, -1},
			{"[99]", answer, 99},
			{"2) 99", answer, 99},
			{"=> 3", answer, 3},
			{"3.", label, 0},
			{"--- 3 ---", label, 0},
		},
		"after a colon or arrow": {
			{"answer: 99 # by hand", answer, 99},
			{"정답: 99점", answer, 99},
			{"got: 70, expected: 65", answer, 65},
			{"Answer: **99**", answer, 99},
			{"Case #2: 65", answer, 65},
			{"Case 12:30", answer, 30},
			{"resultado: 99", answer, 99},
			{"Test: 9", label, 0},
			{"N=4, K=7", label, 0},
		},
		"answer word": {
			{"the answer is 99.", answerOrTitle, 99},
			{"99가 나와야 합니다", answerOrTitle, 99},
			{"output 2 33", answer, 33},
			{"expected 65, got 70", answerOrTitle, 65},
			{"예제 출력 2", label, 0},
			{"sample output 65", answerOrTitle, 65},
			{"Case 2 output", label, 0},
			{"Case 3 (answer 99)", answerOrTitle, 99},
		},
		"one word": {{"99점", answerOrTitle, 99}, {"Ergebnis 99", answerOrTitle, 99}},
		"prose": {
			{"Example 9", label, 0},
			{"Q3", label, 0},
			{"백준 19236", label, 0},
			{"note: 4 of them meet in a corner", label, 0},
		},
	}
	for _, r := range rules {
		if len(examples[r.name]) == 0 {
			t.Errorf("the rule %q has no example", r.name)
		}
		for _, want := range examples[r.name] {
			got, name := c.interpret(want.text)
			if name != r.name || got.kind != want.kind || got.number != want.number {
				t.Errorf("%q is %v by the rule %q, want %v by %q", want.text, got, name, want, r.name)
			}
		}
	}
}
