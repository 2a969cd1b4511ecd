package scan

import (
	"slices"
	"strings"
)

// A note is the meaning of a line between cases.
type note struct {
	kind          noteKind
	number        int
	hasAnswerWord bool // it has a word such as "answer"
}

type noteKind int

const (
	label          noteKind = iota // a title, fence or rule
	bareNumber                     // "33": a count before the first case, an answer after one
	answer                         // "=> 33", "answer: 33"
	answerOrTitle                  // "output 1": a title if an answer follows, else the answer
	mistypedAnswer                 // "3l", "answer: 3l"
)

// A context is what the text has shown so far.
type context struct {
	finished int      // cases
	titles   []string // the shapes of the notes before the first case
}

// isIndex reports whether n could number the case before a note or the one after it.
func (c context) isIndex(n int) bool { return n == c.finished || n == c.finished+1 }

// rememberTitle keeps the shapes of the last few numbered labels above the first case.
func (c *context) rememberTitle(t tokens) {
	const maxTitles = 8
	if c.finished == 0 && t.indexOf(number) >= 0 && !t.have(answerWords) {
		c.titles = append(c.titles[max(len(c.titles)-maxTitles+1, 0):], t.shape())
	}
}

// A rule gives the meaning of the notes that it matches. note_test.go has examples of each.
type rule struct {
	name  string
	apply func(tokens, context) (note, bool)
}

// The first rule that matches a note decides.
var rules = []rule{
	{"mistyped", mistyped},
	{"no number", noNumber},
	{"like an earlier title", likeAnEarlierTitle},
	{"only symbols", onlySymbols},
	{"after a colon or arrow", afterColonOrArrow},
	{"answer word", withAnswerWord},
	{"one word", withOneWord},
	{"prose", func(tokens, context) (note, bool) { return note{kind: label}, true }},
}

// interpret says what text, which is not part of a case, means, and by which rule.
// A remark after it is looked at only if the text before the remark is a label.
func (c context) interpret(text string) (n note, ruleName string) {
	before, remark := cutRemark(text)
	n, ruleName = c.applyRules(tokenize(before))
	if n.kind == bareNumber && remark != "" {
		n.kind = answer
	}
	if n.kind == label && remark != "" {
		if whole, name := c.applyRules(tokenize(text)); whole.hasAnswerWord {
			return whole, name
		}
	}
	return n, ruleName
}

func (c context) applyRules(t tokens) (note, string) {
	for _, r := range rules {
		if n, ok := r.apply(t, c); ok {
			return n, r.name
		}
	}
	panic("the last rule matches every note")
}

// cutRemark cuts text before a comment or a parenthesis that follows a number.
func cutRemark(text string) (before, remark string) {
	end := len(text)
	if digit := strings.IndexFunc(text, isDigit); digit >= 0 {
		for _, opener := range []string{" #", " //", " /*", " ("} {
			if at := strings.Index(text[digit:], opener); at >= 0 {
				end = min(end, digit+at)
			}
		}
	}
	return text[:end], text[end:]
}

// mistyped matches a typo where an answer is expected.
func mistyped(t tokens, _ context) (note, bool) {
	at := t.indexOf(typo)
	matches := at >= 0 && t.indexOf(number) < 0 && (t.indexOf(word) < 0 || t[:at].have(answerWords))
	return note{kind: mistypedAnswer}, matches
}

func noNumber(t tokens, _ context) (note, bool) { return note{kind: label}, t.indexOf(number) < 0 }

func likeAnEarlierTitle(t tokens, c context) (note, bool) {
	return note{kind: label}, slices.Contains(c.titles, t.shape())
}

// onlySymbols takes a number with no words for an answer, unless it is the next item of a list.
func onlySymbols(t tokens, c context) (note, bool) {
	numbers := t.ofKind(number)
	if t.indexOf(word) >= 0 {
		return note{}, false
	}
	last, closer := numbers[len(numbers)-1].number, t[len(t)-1]
	switch {
	case len(t) == 1:
		return note{kind: bareNumber, number: last}, true
	case closer.isOneOf(".:)]}>-=") && numbers[0].number == c.finished+1:
		return note{kind: label}, true
	}
	return note{kind: answer, number: last}, true
}

// afterColonOrArrow matches a number after a colon or an arrow. With no answer word, it must end the note.
func afterColonOrArrow(t tokens, _ context) (note, bool) {
	lead := 0 // where the words before the next colon or arrow start
	for i, x := range t {
		if x.kind != number || !t[max(i-4, 0):i].endInColonOrArrow() {
			continue
		}
		if t[lead:i].have(answerWords) {
			return note{answer, x.number, true}, true
		}
		lead = i + 1
	}
	last := len(t) - 1
	for last > 0 && (t[last].kind == symbol || t[last].text == "점") {
		last--
	}
	if t[last].kind != number || !t[:last].endInColonOrArrow() {
		return note{}, false
	}
	words := t[:last].ofKind(word)
	hasOtherWord := slices.ContainsFunc(words, func(x token) bool { return !titleWords.has(x) })
	isTitle := t[:last].indexOf(number) < 0 && !hasOtherWord
	// A variable is one letter and "=", as in "N = 4".
	isVariable := len(words) > 0 && len(words[len(words)-1].text) == 1 && t[:last].endIn(symbol, "=")
	if isTitle || isVariable {
		return note{kind: label}, true
	}
	return note{kind: answer, number: t[last].number}, true
}

// endInColonOrArrow ignores the symbols that emphasise or enclose a number.
func (t tokens) endInColonOrArrow() bool {
	for _, x := range slices.Backward(t) {
		if !x.isOneOf("*_~([{") {
			return x.isOneOf(":=>→⇒")
		}
	}
	return false
}

// withAnswerWord takes the number that follows the word, or else the one before it.
func withAnswerWord(t tokens, c context) (note, bool) {
	at := slices.IndexFunc(t, answerWords.has)
	if at < 0 {
		return note{}, false
	}
	next := t[at:].indexOf(number)
	if next < 0 {
		before := t[:at].ofKind(number)
		n := before[len(before)-1].number
		if t.have(titleWords) && c.isIndex(n) {
			return note{kind: label}, true // "Case 1 output"
		}
		return note{answerOrTitle, n, true}, true
	}
	rest := t[at+next:]
	switch numbers := rest.ofKind(number); {
	case len(numbers) == 2 && rest.indexOf(word) < 0:
		return note{answer, numbers[1].number, true}, true // "output 1 33"
	case t.have(sampleWords) && c.isIndex(numbers[0].number):
		return note{kind: label}, true
	}
	return note{answerOrTitle, rest[0].number, true}, true
}

// withOneWord matches an answer in any language, as long as the number can be nothing else.
func withOneWord(t tokens, c context) (note, bool) {
	const largestAnswer = 1000
	numbers := t.ofKind(number)
	n := numbers[0].number
	isWordAndNumber := len(numbers) == 1 && len(t.ofKind(word)) == 1
	matches := isWordAndNumber && !t.have(titleWords) && !c.isIndex(n) && n <= largestAnswer
	return note{kind: answerOrTitle, number: n}, matches
}
