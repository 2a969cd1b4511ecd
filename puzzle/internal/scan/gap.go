package scan

import (
	"errors"
	"io"

	"github.com/boardbench/boardbench/puzzle"
)

// A gap describes the text between two cases, or before the first.
type gap struct {
	number    puzzle.Expectation // the answer or the count, if its Line is set
	tentative bool               // number may have been a title's
	marker    string             // the comment marker before number
	last      line               // the last line that was not blank, without its numbers
	lastWidth int                // and how many it had
	run       numberRun
}

// readGap reads notes until a case starts or the input ends.
func (r *Reader[C]) readGap() error {
	for {
		if size, lines := r.grammar.Decode(&r.next, r.source.unread); size > 0 {
			r.rows = lines
			r.marker = ""
			r.firstAt = r.source.line + 1
			r.line.rest = ""
			r.source.take(size, lines)
			return r.checkCount()
		}
		err := r.nextLine()
		switch {
		case errors.Is(err, io.EOF):
			return r.checkEnd()
		case err != nil:
			return err
		case r.line.blank():
		case r.isNumberedAnswer():
			r.gap.number = puzzle.Expectation{Answer: r.line.numbers[1], Line: r.line.at}
		case startsCase(&r.line):
			if err := r.firstLine(); err != nil {
				return r.relocateError(err)
			}
			return r.checkCount()
		default:
			if err := r.takeNote(); err != nil {
				return err
			}
		}
	}
}

// isNumberedAnswer recognises "#3 65", as some judges print the third answer.
func (r *Reader[C]) isNumberedAnswer() bool {
	l := &r.line
	hasForm := l.marker == r.marker+"#" && len(l.numbers) == 2 && l.rest == ""
	return hasForm && r.finished > 0 && l.numbers[0] == r.finished && r.gap.number.Line == 0
}

// takeNote interprets r.line, which is not part of a case, and records any answer or count that it gives.
func (r *Reader[C]) takeNote() error {
	l, g := &r.line, &r.gap
	g.last = line{at: l.at, rest: l.rest}
	g.lastWidth = len(l.numbers)
	n := note{kind: bareNumber}
	words := tokens{{kind: number}}
	if len(l.numbers) == 1 && l.rest == "" {
		n.number = l.numbers[0]
	} else {
		n, _ = r.interpret(l.body)
		words = tokenize(l.body)
	}
	if g.run.extend(l.at, words) {
		return r.source.errorAt(g.run.firstAt,
			"the numbers from here to line %d look like a case, but not in a form that can be read", l.at)
	}
	settled := g.number.Line > 0 && !g.tentative
	switch {
	case r.finished == 0 && n.kind == answer && n.hasAnswerWord:
		return r.source.errorAt(l.at, "an answer before the first case: an answer must follow its case")
	case n.kind == label, r.finished == 0 && n.kind != bareNumber:
		r.rememberTitle(words)
		return nil
	case n.kind == mistypedAnswer:
		return r.source.errorAt(l.at, "%.30q is neither a number nor a label", l.body)
	case n.kind == bareNumber && r.numbering != "" && l.marker == r.numbering && n.number == r.finished+1:
		return nil
	case settled && n.kind == bareNumber && l.marker != "" && l.marker != g.marker:
		if r.finished == 0 && n.number == 1 {
			r.numbering = l.marker
		}
		return nil
	case settled && n.kind == bareNumber && l.marker == g.marker:
		return r.source.errorAt(l.at,
			"a lone number, but line %d already gave one: is this a case with numbers missing?", g.number.Line)
	case settled && n.hasAnswerWord && n.number != g.number.Answer && (n.kind == answer || !r.isIndex(n.number)):
		return r.source.errorAt(l.at,
			"a second, different answer for the case: line %d gave %d", g.number.Line, g.number.Answer)
	case settled && n.kind != bareNumber:
		return nil
	}
	g.number = puzzle.Expectation{Answer: n.number, Line: l.at}
	g.tentative = n.kind == answerOrTitle
	g.marker = l.marker
	return nil
}

// relocateError moves an error to the previous line, if that was read as a note
// but is where the "N K" line above a row of colours should be.
func (r *Reader[C]) relocateError(err error) error {
	last := r.gap.last
	if r.grammar.Puzzle() != puzzle.Stacks || last.at == 0 || !isColorRow(r.line.numbers) {
		return err
	}
	if r.gap.number.Line == last.at {
		r.gap.number = puzzle.Expectation{}
	}
	r.rows = 0
	if last.rest != "" {
		return r.source.errorAt(last.at, "%s, in %s", last.notANumber(), r.describe())
	}
	return r.source.errorAt(last.at, "%s needs 2 numbers, but the line has %d", r.describe(), r.gap.lastWidth)
}

// checkCount runs as each case starts. A number before the first case is the
// count, unless it is marked and the case is not: "#1" is a title.
func (r *Reader[C]) checkCount() error {
	if r.finished == 0 && r.gap.number.Line > 0 {
		switch {
		case r.gap.marker == r.marker || r.gap.marker == "":
			r.count = r.gap.number
		case r.gap.number.Answer == 1:
			r.numbering = r.gap.marker
		}
	}
	if r.count.Line > 0 && r.finished >= r.count.Answer {
		return r.source.errorAt(r.firstAt, "case %d starts here, but line %d announces %s",
			r.finished+1, r.count.Line, plural(r.count.Answer, "case"))
	}
	return nil
}

func (r *Reader[C]) checkEnd() error {
	switch {
	case r.source.line == 0:
		return r.source.errorAt(1, "the input is empty")
	case r.finished == 0:
		return r.source.errorAt(r.source.line, "the input ends without a %s case", r.grammar.Puzzle())
	case r.count.Line > 0 && r.finished < r.count.Answer:
		return r.source.errorAt(r.count.Line, "this line announces %s, but the input ends after %d",
			plural(r.count.Answer, "case"), r.finished)
	}
	return io.EOF
}
