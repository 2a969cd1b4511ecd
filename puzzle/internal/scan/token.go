package scan

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/boardbench/boardbench/internal/sys/seq"
)

// A token is a piece of a note.
type token struct {
	kind   tokenKind
	text   string
	number int
}

type tokenKind int

const (
	symbol tokenKind = iota // one character
	word                    // letters, or a match of wordWithDigits
	number
	typo // digits with one letter among them, or too many of them
)

func (x token) isOneOf(symbols string) bool {
	return x.kind == symbol && strings.ContainsAny(x.text, symbols)
}

type tokens []token

// wordWithDigits matches text whose digits are not numbers of a case: a URL, a date, a time or a version.
var wordWithDigits = regexp.MustCompile(`^(\w+://\S+` +
	`|\d{4}[-./] ?\d\d?[-./] ?\d\d?(T\S+)?` +
	`|\d\d?:[0-5]\d(:\d\d)?\b` +
	`|\d+(\.\d+)+)`)

func tokenize(text string) (all tokens) {
	for text != "" {
		next := firstToken(text, all)
		text = text[len(next.text):]
		if strings.TrimFunc(next.text, isSeparator) != "" {
			all = append(all, next)
		}
	}
	return all
}

func firstToken(text string, before tokens) token {
	if found := wordWithDigits.FindString(text[:min(len(text), 2048)]); found != "" {
		// In "Case 12:30", the colon is not that of a time.
		looksLikeTime := strings.Contains(found[:min(len(found), 3)], ":")
		if !looksLikeTime || !before.endInTitleWord() {
			return token{kind: word, text: found}
		}
	}
	if alphanumeric := prefix(text, isASCIIAlphanumeric); isTypo(alphanumeric) {
		return token{kind: typo, text: alphanumeric}
	}
	unsigned := text
	if !before.endIn(number, "") && !before.endIn(symbol, "-") {
		unsigned = strings.TrimPrefix(text, "-")
	}
	if digits := prefix(unsigned, isDigit); digits != "" {
		signed := text[:len(text)-len(unsigned)+len(digits)]
		if n, ok := parseNumber(signed); ok {
			return token{number, signed, n}
		}
		return token{kind: typo, text: signed}
	}
	if letters := prefix(text, unicode.IsLetter); letters != "" {
		return token{kind: word, text: letters}
	}
	_, size := utf8.DecodeRuneInString(text)
	return token{kind: symbol, text: text[:size]}
}

// prefix returns the start of text for which belongs holds, up to a limit that no meaningful token reaches.
func prefix(text string, belongs func(rune) bool) string {
	const limit = 64
	for i, r := range text {
		if !belongs(r) || i >= limit {
			return text[:i]
		}
	}
	return text
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isASCIIAlphanumeric(r rune) bool {
	return isDigit(r) || (r < utf8.RuneSelf && unicode.IsLetter(r))
}

// isTypo matches "3l" and "l3", but not "Q3" or "3rd", which are a word and a number.
func isTypo(alphanumeric string) bool {
	letters := strings.Trim(alphanumeric, "0123456789")
	if len(alphanumeric) < 2 || len(letters) != 1 {
		return false
	}
	return isDigit(rune(alphanumeric[0])) || strings.ContainsAny(letters, "lIOo")
}

// endIn reports whether the last token is of that kind and, unless that is empty, has that text.
func (t tokens) endIn(kind tokenKind, text string) bool {
	return len(t) > 0 && t[len(t)-1].kind == kind && (text == "" || t[len(t)-1].text == text)
}

func (t tokens) endInTitleWord() bool {
	last := t[max(len(t)-2, 0):] // a "#" may come between
	return last.have(titleWords) || last.have(answerWords)
}

func (t tokens) ofKind(kind tokenKind) tokens {
	return seq.Filter(t, func(x token) bool { return x.kind == kind })
}

func (t tokens) indexOf(kind tokenKind) int {
	return slices.IndexFunc(t, func(x token) bool { return x.kind == kind })
}

// shape is what two titles of one series have in common.
func (t tokens) shape() string {
	var text strings.Builder
	for _, x := range t {
		if x.kind == number {
			x.text = "0"
		}
		text.WriteString(x.text + " ")
	}
	return text.String()
}

// A vocabulary has whole English words, and words of scripts in which they may be part of a longer one.
type vocabulary struct{ whole, partial []string }

func newVocabulary(whole, partial string) vocabulary {
	return vocabulary{strings.Fields(whole), strings.Fields(partial)}
}

var (
	answerWords = newVocabulary(
		"ans answer answers out output outputs expect expects expected result results want wanted "+
			"correct should must print prints give gives return returns score points",
		"답 출력 결과 기대 나와 나옴 최댓값 최대값 答 出力 输出")
	titleWords = newVocabulary("case test testcase tc input in example sample problem no row line piece pieces",
		"예제 예시 입력 문제 테스트 케이스 반례 번")
	sampleWords = newVocabulary("sample example", "예제 예시")
)

func (v vocabulary) has(x token) bool {
	return x.kind == word && (slices.Contains(v.whole, strings.ToLower(x.text)) ||
		slices.ContainsFunc(v.partial, func(part string) bool { return strings.Contains(x.text, part) }))
}

func (t tokens) have(v vocabulary) bool { return slices.ContainsFunc(t, v.has) }
