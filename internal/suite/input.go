package suite

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/boardbench/boardbench/internal/cli/exit"
	"github.com/boardbench/boardbench/puzzle"
	"github.com/boardbench/boardbench/workload"
)

// InputName is the name of the workload that is read from an Input.
const InputName = "input"

// An Input is a user's file of cases, not yet opened.
type Input struct {
	Name string
	Open func() (io.ReadCloser, error)
}

// NewInput returns the file at path, or stdin if path is "-".
func NewInput(path string, stdin io.Reader) Input {
	if path == "-" {
		return Input{"<stdin>", func() (io.ReadCloser, error) { return io.NopCloser(stdin), nil }}
	}
	return Input{path, func() (io.ReadCloser, error) { return os.Open(path) }}
}

// AnswerMismatch returns the finding that a case's answer differs from the one that its file expects.
// Cases are numbered from 1.
func AnswerMismatch(file string, number int, expected puzzle.Expectation, answer int) error {
	return exit.Findingf("%s:%d: case %d expects %d, but the answer is %d",
		file, expected.Line, number, expected.Answer, answer)
}

// A FileCase is a case read from a file, with its position and any expected answer.
type FileCase[C puzzle.Case] struct {
	Case     C
	file     string
	number   int
	expected *puzzle.Expectation
}

// Check returns a finding if the file expects a different answer.
func (f FileCase[C]) Check(answer int) error {
	if f.expected == nil || f.expected.Answer == answer {
		return nil
	}
	return AnswerMismatch(f.file, f.number, *f.expected, answer)
}

// Find reads all of in, and returns the case with the given number, counted from 1, and the total number of cases.
func (p Puzzle[C]) Find(in Input, number int) (wanted FileCase[C], total int, err error) {
	f, err := in.Open()
	if err != nil {
		return wanted, 0, err
	}
	defer f.Close()
	err = p.forEachCase(f, in.Name, func(fc FileCase[C]) {
		total++
		if total == number {
			wanted = fc
		}
	})
	if err == nil && total < number {
		err = fmt.Errorf("%s has no case %d: its last is %d", in.Name, number, total)
	}
	return wanted, total, err
}

// forEachCase calls visit for each case in text, and stops at the first malformed one.
func (p Puzzle[C]) forEachCase(text io.Reader, file string, visit func(FileCase[C])) error {
	r := p.NewReader(text, file)
	for number := 1; ; number++ {
		c, err := r.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		fc := FileCase[C]{Case: c, file: file, number: number}
		if expected, ok := r.Expected(); ok {
			fc.expected = &expected
		}
		visit(fc)
	}
}

// load reads in as a workload, with answers from the oracle. If name is empty, it detects the puzzle.
func (in Input) load(name puzzle.Name) (Workload, error) {
	f, err := in.Open()
	if err != nil {
		return Workload{}, err
	}
	defer f.Close()
	var text io.Reader = f
	if name == "" {
		const prefixSize = 1 << 20
		prefix, err := io.ReadAll(io.LimitReader(f, prefixSize))
		if err != nil {
			return Workload{}, err
		}
		name, err = detectPuzzle(prefix, in.Name)
		if err != nil {
			return Workload{}, err
		}
		text = io.MultiReader(bytes.NewReader(prefix), f)
	}
	if name == puzzle.Shark {
		return Shark().readWorkload(text, in.Name)
	}
	return Stacks().readWorkload(text, in.Name)
}

// detectPuzzle returns the puzzle whose reader accepts the first case in prefix. No text is a case of both.
func detectPuzzle(prefix []byte, file string) (puzzle.Name, error) {
	_, sharkErr := Shark().NewReader(bytes.NewReader(prefix), file).Read()
	_, stacksErr := Stacks().NewReader(bytes.NewReader(prefix), file).Read()
	switch {
	case sharkErr == nil:
		return puzzle.Shark, nil
	case stacksErr == nil:
		return puzzle.Stacks, nil
	case sharkErr.Error() == stacksErr.Error():
		return puzzle.Stacks, nil // either will do: the caller's read reports the same error, once
	}
	return "", fmt.Errorf("the first case fits neither puzzle\nas shark: %w\nas stacks: %w", sharkErr, stacksErr)
}

// readWorkload reads the cases in text and solves them with the oracle. A malformed case
// takes precedence over an unexpected answer, even if it comes later in the file.
func (p Puzzle[C]) readWorkload(text io.Reader, file string) (Workload, error) {
	var set workload.Set[C]
	var firstMismatch error
	hash := sha256.New()
	err := p.forEachCase(text, file, func(fc FileCase[C]) {
		answer, work := p.Oracle(fc.Case)
		firstMismatch = cmp.Or(firstMismatch, fc.Check(answer))
		set.Cases = append(set.Cases, fc.Case)
		set.Answers = append(set.Answers, answer)
		set.Work += work
		hash.Write([]byte(fc.Case.String()))
	})
	w := Workload{
		Puzzle: p.Name,
		Name:   InputName,
		About:  file,
		Size:   len(set.Cases),
		Hash:   func() string { return hex.EncodeToString(hash.Sum(nil)[:6]) },
		Load:   sync.OnceValue(func() *Set { return p.newSet(set) }),
	}
	return w, cmp.Or(err, firstMismatch)
}
