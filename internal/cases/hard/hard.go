// Package hard holds cases on which solvers tend to go wrong. They are too
// rare to draw on demand, so the program in gen finds them in advance.
package hard

import (
	_ "embed"
	"io"
	"strings"

	"github.com/boardbench/boardbench/puzzle"
	"github.com/boardbench/boardbench/puzzle/shark"
	"github.com/boardbench/boardbench/puzzle/stacks"
)

//go:generate go run ./gen

// A Case is a hard case and what makes it so.
type Case[C puzzle.Case] struct {
	Why    string
	Input  C
	Answer int
}

// Each file is paragraphs of a reason, a case and its answer.
var (
	//go:embed shark.txt
	sharkText string
	//go:embed stacks.txt
	stacksText string
)

// Shark returns the hard boards.
func Shark() []Case[shark.Board] { return parse(sharkText, shark.NewReader) }

// Stacks returns the hard games.
func Stacks() []Case[stacks.Game] { return parse(stacksText, stacks.NewReader) }

func parse[C puzzle.Case](text string, newReader func(io.Reader, string) puzzle.Reader[C]) []Case[C] {
	var cases []Case[C]
	for paragraph := range strings.SplitSeq(strings.TrimSpace(text), "\n\n") {
		why, body, _ := strings.Cut(paragraph, "\n")
		r := newReader(strings.NewReader(body), why)
		input, err := r.Read()
		if err != nil {
			panic(err) // the text is compiled in
		}
		expected, _ := r.Expected()
		cases = append(cases, Case[C]{why, input, expected.Answer})
	}
	return cases
}
