// Package puzzle holds what the two puzzles have in common: their names and
// the way their cases are read from text. The rules are in the packages
// [github.com/boardbench/boardbench/puzzle/shark] and
// [github.com/boardbench/boardbench/puzzle/stacks].
package puzzle

import "fmt"

// A Name identifies a puzzle.
type Name string

// The puzzles.
const (
	Shark  Name = "shark"  // Baekjoon 19236, a backtracking search
	Stacks Name = "stacks" // Baekjoon 17837, a turn loop
)

// ParseName accepts a puzzle's name or its Baekjoon number.
func ParseName(s string) (Name, error) {
	switch s {
	case "shark", "19236":
		return Shark, nil
	case "stacks", "17837":
		return Stacks, nil
	}
	return "", fmt.Errorf("unknown puzzle %q: choose shark (19236) or stacks (17837)", s)
}

// Case is the constraint that shark.Board and stacks.Game satisfy.
type Case interface {
	comparable
	// Validate reports the first constraint of the problem that the case breaks.
	Validate() error
	// String returns the case in judge format, with a final newline.
	String() string
}

// A Reader streams validated cases from text, in bounded memory.
type Reader[C Case] interface {
	// Read returns the next case as soon as its last line has arrived. After
	// the last case it returns io.EOF. Bad input, which includes input with no
	// case, gives a *SyntaxError. An error repeats on every later call.
	Read() (C, error)

	// Expected returns the answer that the text gives for the case just read,
	// if it gives one. It reads ahead to the start of the next case.
	Expected() (Expectation, bool)
}

// An Expectation is an answer written after a case.
type Expectation struct {
	Answer int
	Line   int // 1-based
}

// A SyntaxError says where and why text was refused.
type SyntaxError struct {
	File  string
	Line  int // 1-based
	Cause string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Cause)
}
