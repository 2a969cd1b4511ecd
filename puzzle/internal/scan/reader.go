// Package scan reads puzzle cases from loosely formatted text, such as notes and pasted examples.
//
// A source cuts the text into lines. A line that holds data (data.go) starts a
// case, whose lines must fit the puzzle's Grammar exactly, so that a typo is
// reported rather than guessed at. The lines between cases are notes: labels,
// a count or expected answers. The rules in note.go tell those apart.
package scan

import (
	"errors"
	"fmt"
	"io"

	"github.com/boardbench/boardbench/internal/sys/text"
	"github.com/boardbench/boardbench/puzzle"
)

// A Grammar describes a puzzle's text, whose rows are the lines of judge format.
type Grammar[C puzzle.Case] interface {
	Puzzle() puzzle.Name
	// Width returns how many numbers row holds, given the earlier rows in c,
	// or 0 if c is complete.
	Width(c *C, row int) int
	// Describe names row in a message.
	Describe(c *C, row int) string
	// Fill validates Width numbers and stores them.
	Fill(c *C, row int, numbers []int) error
	// Decode is the fast path: if text starts with a valid case in exact judge
	// format, it stores it and returns its extent. It may always decline with 0.
	Decode(c *C, text []byte) (size, lines int)
}

// A Reader implements puzzle.Reader.
type Reader[C puzzle.Case] struct {
	grammar Grammar[C]
	source  source
	line    line
	err     error

	next    C
	started bool   // the gap before next has been read, and some of next
	rows    int    // how many rows of next are filled
	marker  string // the comment marker on next's lines
	firstAt int    // the line on which next starts
	context

	gap       gap
	count     puzzle.Expectation // the leading count, if its Line is set
	numbering string             // the marker of titles such as "#1", if the text has them
}

// NewReader returns a reader of the cases in r, which errors call file.
func NewReader[C puzzle.Case](r io.Reader, file string, grammar Grammar[C]) *Reader[C] {
	return &Reader[C]{grammar: grammar, source: source{in: text.NewReader(r), file: file}}
}

// Read implements puzzle.Reader.
func (r *Reader[C]) Read() (C, error) {
	r.start()
	r.gap = gap{}
	if r.err == nil {
		r.err = r.finishCase()
	}
	if r.err != nil {
		var zero C
		return zero, r.err
	}
	r.started = false
	r.finished++
	return r.next, nil
}

// Expected implements puzzle.Reader.
func (r *Reader[C]) Expected() (puzzle.Expectation, bool) {
	r.start()
	return r.gap.number, r.finished > 0 && r.gap.number.Line > 0
}

func (r *Reader[C]) start() {
	if !r.started && r.err == nil {
		r.started = true
		r.err = r.readGap()
	}
}

// firstLine takes r.line as the start of a case, or as the whole of it.
func (r *Reader[C]) firstLine() error {
	var zero C
	r.next = zero
	r.rows = 0
	r.marker = r.line.marker
	r.firstAt = r.line.at
	numbers := r.line.numbers
	if other := resembles(numbers); other != "" && other != r.grammar.Puzzle() && r.line.rest == "" {
		return r.source.errorAt(r.line.at, "%s; this looks like input for %s, not %s",
			r.wrongWidth(), other, r.grammar.Puzzle())
	}
	if width := r.width(); len(numbers) < 2*width+1 {
		return r.takeRow()
	}
	for width := r.width(); width > 0; width = r.width() {
		if len(numbers) < width {
			if r.line.rest != "" {
				return r.source.errorAt(r.line.at, "%s", r.line.notANumber())
			}
			return r.source.errorAt(r.line.at, "the case on this line is cut short at %s", r.describe())
		}
		if err := r.fill(numbers[:width]); err != nil {
			return err
		}
		numbers = numbers[width:]
	}
	if len(numbers) > 0 {
		return r.source.errorAt(r.line.at, "the line has %s more than one case needs", plural(len(numbers), "number"))
	}
	return r.checkRest()
}

func (r *Reader[C]) finishCase() error {
	for r.width() > 0 {
		err := r.nextLine()
		switch {
		case errors.Is(err, io.EOF):
			return r.source.errorAt(r.source.line,
				"the input ends inside the case that starts on line %d: %s is missing", r.firstAt, r.describe())
		case err != nil:
			return err
		case r.line.blank(), r.isCommentInCase():
			continue
		case r.line.marker != r.marker:
			return r.source.errorAt(r.line.at, "%s is marked %q, but its case starts on line %d marked %q",
				r.describe(), r.line.marker, r.firstAt, r.marker)
		}
		if err := r.takeRow(); err != nil {
			return err
		}
	}
	if r.line.rest != "" {
		if n := r.afterLastNumber(); n.kind != label {
			r.gap.number = puzzle.Expectation{Answer: n.number, Line: r.line.at}
			r.gap.tentative = n.kind == answerOrTitle
		}
	}
	return nil
}

// isCommentInCase reports whether r.line is a comment inside a case that is not itself commented out.
func (r *Reader[C]) isCommentInCase() bool {
	return r.marker == "" && r.line.marker != "" && len(r.line.numbers) == 0 && !holdsData(&r.line)
}

// afterLastNumber interprets the rest of a case's last line, which may be its answer, as in "3 3 -> 33".
func (r *Reader[C]) afterLastNumber() note {
	n, _ := context{finished: r.finished + 1}.interpret(r.line.rest)
	return n
}

func (r *Reader[C]) takeRow() error {
	switch width := r.width(); {
	case len(r.line.numbers) < width && r.line.rest != "" && !isComment(r.line.rest):
		return r.source.errorAt(r.line.at, "%s, in %s", r.line.notANumber(), r.describe())
	case len(r.line.numbers) != width:
		return r.source.errorAt(r.line.at, "%s", r.wrongWidth())
	}
	if err := r.fill(r.line.numbers); err != nil {
		return err
	}
	return r.checkRest()
}

// checkRest allows a comment after a row, and an answer after the last.
func (r *Reader[C]) checkRest() error {
	if r.line.rest == "" {
		return nil
	}
	kind := label
	if r.width() == 0 {
		kind = r.afterLastNumber().kind
	}
	if kind == answer || (isComment(r.line.rest) && kind != mistypedAnswer) {
		return nil
	}
	return r.source.errorAt(r.line.at, "%s", r.line.notANumber())
}

func (r *Reader[C]) fill(numbers []int) error {
	if err := r.grammar.Fill(&r.next, r.rows, numbers); err != nil {
		return r.source.errorAt(r.line.at, "%v", err)
	}
	r.rows++
	return nil
}

func (r *Reader[C]) nextLine() error {
	raw, err := r.source.next()
	if err != nil {
		return err
	}
	r.line.at = r.source.line
	if err := r.line.split(raw); err != nil {
		return r.source.errorAt(r.line.at, "%v", err)
	}
	return nil
}

func (r *Reader[C]) width() int { return r.grammar.Width(&r.next, r.rows) }

func (r *Reader[C]) describe() string { return r.grammar.Describe(&r.next, r.rows) }

func (r *Reader[C]) wrongWidth() string {
	return fmt.Sprintf("%s needs %d numbers, but the line has %d", r.describe(), r.width(), len(r.line.numbers))
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
