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
	"strings"

	"github.com/boardbench/boardbench/internal/cli/exit"
	"github.com/boardbench/boardbench/puzzle"
	"github.com/boardbench/boardbench/workload"
)

// InputName is the name of the workload that an Input makes.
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

// Difference is the finding that a file's expected answer is not the answer to its case, counted from 1.
func Difference(file string, number int, expected puzzle.Expectation, answer int) error {
	return exit.Findingf("%s:%d: case %d expects %d, but the answer is %d", file, expected.Line, number, expected.Answer, answer)
}

// A Found is a case from a file.
type Found[C puzzle.Case] struct {
	Case     C
	file     string
	number   int
	expected *puzzle.Expectation
}

// Check returns the Difference if the file expects another answer.
func (f Found[C]) Check(answer int) error {
	if f.expected == nil || f.expected.Answer == answer {
		return nil
	}
	return Difference(f.file, f.number, *f.expected, answer)
}

// Find reads all of in, and returns the case with that number, counted from 1, and how many there are.
func (p Puzzle[C]) Find(in Input, number int) (wanted Found[C], total int, err error) {
	f, err := in.Open()
	if err != nil {
		return wanted, 0, err
	}
	defer f.Close()
	err = p.each(f, in.Name, func(found Found[C]) {
		if total++; total == number {
			wanted = found
		}
	})
	if err == nil && total < number {
		err = fmt.Errorf("%s has no case %d: its last is %d", in.Name, number, total)
	}
	return wanted, total, err
}

func (p Puzzle[C]) each(text io.Reader, file string, visit func(Found[C])) error {
	r := p.NewReader(text, file)
	for number := 1; ; number++ {
		c, err := r.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		found := Found[C]{Case: c, file: file, number: number}
		if expected, ok := r.Expected(); ok {
			found.expected = &expected
		}
		visit(found)
	}
}

// load makes a workload of in, answered by the oracle. With no puzzle named, it
// takes the one whose first case it finds: no text is a case of both.
func (in Input) load(name puzzle.Name) (Workload, error) {
	f, err := in.Open()
	if err != nil {
		return Workload{}, err
	}
	defer f.Close()
	var text io.Reader = f
	if name == "" {
		start, err := io.ReadAll(io.LimitReader(f, 1<<20))
		if err != nil {
			return Workload{}, err
		}
		text = io.MultiReader(bytes.NewReader(start), f)
		_, asShark := Shark().NewReader(bytes.NewReader(start), in.Name).Read()
		_, asStacks := Stacks().NewReader(bytes.NewReader(start), in.Name).Read()
		switch {
		case asShark == nil:
			name = puzzle.Shark
		case asStacks == nil, asShark.Error() == asStacks.Error():
			name = puzzle.Stacks
		default:
			return Workload{}, fmt.Errorf("the first case fits neither puzzle\nas shark: %w\nas stacks: %w", asShark, asStacks)
		}
	}
	if name == puzzle.Shark {
		return Shark().answer(text, in.Name)
	}
	return Stacks().answer(text, in.Name)
}

func (p Puzzle[C]) answer(text io.Reader, file string) (Workload, error) {
	var set workload.Set[C]
	var difference error // bad input further on comes first
	hash := sha256.New()
	err := p.each(text, file, func(found Found[C]) {
		answer, work := p.Oracle(found.Case)
		difference = cmp.Or(difference, found.Check(answer))
		set.Cases, set.Answers, set.Work = append(set.Cases, found.Case), append(set.Answers, answer), set.Work+work
		hash.Write([]byte(found.Case.String()))
	})
	return Workload{
		Puzzle: p.Name, Name: InputName, About: file, Size: len(set.Cases),
		Hash: func() string { return hex.EncodeToString(hash.Sum(nil)[:6]) },
		Load: func() *Set { return p.erase(set) },
	}, cmp.Or(err, difference)
}

// Answered makes a workload of cases in judge format whose answers are known.
func Answered(name puzzle.Name, cases string, answers []int) (Workload, error) {
	if name == puzzle.Shark {
		return Shark().answered(cases, answers)
	}
	return Stacks().answered(cases, answers)
}

func (p Puzzle[C]) answered(cases string, answers []int) (Workload, error) {
	set := workload.Set[C]{Answers: answers}
	err := p.each(strings.NewReader(cases), "cases", func(found Found[C]) { set.Cases = append(set.Cases, found.Case) })
	if err == nil && len(set.Cases) != len(answers) {
		err = fmt.Errorf("%d cases have %d answers", len(set.Cases), len(answers))
	}
	return Workload{Puzzle: p.Name, Name: InputName, Size: len(answers), Load: func() *Set { return p.erase(set) }}, err
}
