package scan

import (
	"regexp"
	"strings"
	"unicode"
)

// A note is the meaning of a line between cases.
type note struct {
	kind   noteKind
	number int
}

type noteKind int

const (
	label          noteKind = iota // a title, fence or rule
	bareNumber                     // "33": a count before the first case, an answer after one
	answer                         // "=> 33", "answer: 33"
	answerOrTitle                  // "output 1": a title if an answer follows, else the answer
	mistypedAnswer                 // "3l", "answer: 3l"
)

var (
	answerWord = regexp.MustCompile(`(?i)\b(ans|answers?|out|outputs?|expect|expected|results?|want)\b|답|출력|결과|기대`)
	caseTitle  = regexp.MustCompile(`(?i)^\W*(case|test|test ?case|tc|input|in|example|sample|problem|no|예제|예시|입력|예제 입력|문제|테스트|케이스|테스트 ?케이스|반례)\W*$`)
	variable   = regexp.MustCompile(`\b[A-Za-z] ?=$`) // as in "N = 4"
	sampleWord = regexp.MustCompile(`(?i)sample|example|예제|예시`)

	// These split a line into what leads up to its last field, and that field.
	afterPointer = regexp.MustCompile(`^(.*(?:[:=→⇒]|[-=]>))[*\s]*(\S+)$`)
	afterWord    = regexp.MustCompile(`^(.*?[\pL)\]])[\s,]*(-?\d+) ?(?:입니다|이다)?\.?$`)
	afterSymbols = regexp.MustCompile(`^[^\pL\pN(\[{.+-][^\pL\pN]*?(-?\d+)$`)
	afterIndex   = regexp.MustCompile(`^(.*\pL.*\d[.)\]]?)\s+(-?\d+)$`)

	labelledData = regexp.MustCompile(`^[\pL\[(][^:=]*[:=](.*)$`)
	mistyped     = regexp.MustCompile(`^-?(\d+[A-Za-z]\d*|[lIOo]\d+|\d{10,})$`)

	trailingAnswer = regexp.MustCompile(`^>+\s*-?\d+$`)
)

// interpret says what l, which is not part of a case, means.
func interpret(l *line) note {
	switch {
	case len(l.numbers) == 1 && l.rest == "":
		return note{bareNumber, l.numbers[0]}
	case len(l.numbers) == 1 && (answerWord.MatchString(l.rest) || isComment(l.rest)):
		if n := interpretText(l.rest); n.kind == answer {
			return n // "1 answer: 33"
		}
		return note{answer, l.numbers[0]}
	}
	return interpretText(l.rest)
}

func interpretText(text string) note {
	if mistyped.MatchString(text) {
		return note{kind: mistypedAnswer}
	}
	if match := afterPointer.FindStringSubmatch(text); match != nil {
		lead, field := match[1], strings.Trim(match[2], "*`\"'()[].")
		n, ok := parseNumber(field)
		switch {
		case ok && !caseTitle.MatchString(lead) && !variable.MatchString(lead) && !isTimeOrAddress(lead):
			return note{answer, n}
		case mistyped.MatchString(field) && (answerWord.MatchString(lead) || !strings.ContainsFunc(lead, unicode.IsLetter)):
			return note{kind: mistypedAnswer}
		}
		return note{kind: label}
	}
	if match := afterSymbols.FindStringSubmatch(text); match != nil {
		if n, ok := parseNumber(match[1]); ok {
			return note{answer, n} // "▶ 33"
		}
	}
	if !answerWord.MatchString(text) {
		return note{kind: label}
	}
	if match := afterIndex.FindStringSubmatch(text); match != nil {
		if n, ok := parseNumber(match[2]); ok {
			return note{answer, n} // "output 1 33"
		}
	}
	if match := afterWord.FindStringSubmatch(text); match != nil && !sampleWord.MatchString(text) {
		if n, ok := parseNumber(match[2]); ok {
			return note{answerOrTitle, n}
		}
	}
	return note{kind: label}
}

var timeOrAddress = regexp.MustCompile(`\d\d:$|://`)

// isTimeOrAddress reports whether the colon that ends lead is that of "12:30"
// or of a port, rather than that of "Case 12: 30".
func isTimeOrAddress(lead string) bool {
	return timeOrAddress.MatchString(lead) && !answerWord.MatchString(lead) && !caseTitle.MatchString(strings.TrimRight(lead, "0123456789:"))
}

func isComment(text string) bool {
	return strings.HasPrefix(text, "#") || strings.HasPrefix(text, "//") || strings.HasPrefix(text, "/*")
}

// startsCase reports whether l is meant as the first line of a case, even if
// mistyped. It takes a leading label such as "Input:" off l.
func startsCase(l *line) bool {
	if len(l.numbers) > 0 {
		return mostlyNumbers(l)
	}
	if match := labelledData.FindStringSubmatch(l.rest); match != nil {
		data := line{at: l.at, marker: l.marker}
		data.splitBody(match[1])
		if !mostlyNumbers(&data) {
			return false
		}
		*l = data
	}
	return mostlyNumbers(l)
}

func mostlyNumbers(l *line) bool {
	if len(l.numbers) >= 2 {
		return true
	}
	fields := strings.FieldsFunc(l.rest, isSeparator)
	numbers := len(l.numbers)
	for _, field := range fields {
		if isInteger(field) {
			numbers++
		}
	}
	return numbers >= 4 && 2*numbers >= len(l.numbers)+len(fields)
}
