package suite

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/boardbench/boardbench/internal/exit"
	"github.com/boardbench/boardbench/puzzle"
	"github.com/boardbench/boardbench/workload"
)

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
	for r := p.NewReader(text, file); ; {
		c, err := r.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return Workload{}, err
		}
		answer, work := p.Oracle(c)
		if expected, ok := r.Expected(); ok && expected.Answer != answer && difference == nil {
			difference = Difference(file, len(set.Cases)+1, expected, answer)
		}
		set.Cases, set.Answers, set.Work = append(set.Cases, c), append(set.Answers, answer), set.Work+work
		hash.Write([]byte(c.String()))
	}
	return Workload{
		Puzzle: p.Name, Name: "input", About: file, Size: len(set.Cases),
		Hash: func() string { return hex.EncodeToString(hash.Sum(nil)[:6]) },
		Load: func() *Set { return p.erase(set) },
	}, difference
}
