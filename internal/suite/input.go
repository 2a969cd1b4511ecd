package suite

import (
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

// loadInput makes a workload of a user's file. With no puzzle named, it takes
// the one whose first case the file has: no text is a case of both.
func loadInput(name puzzle.Name, path string) (Workload, error) {
	if name == "" {
		switch {
		case Shark().startsFile(path):
			name = puzzle.Shark
		case Stacks().startsFile(path):
			name = puzzle.Stacks
		default:
			_, asShark := Shark().input(path)
			if _, isSyntax := errors.AsType[*puzzle.SyntaxError](asShark); !isSyntax && asShark != nil {
				return Workload{}, asShark
			}
			return Workload{}, fmt.Errorf("cannot tell which puzzle %s is for: give --puzzle to see what is wrong with it", path)
		}
	}
	if name == puzzle.Shark {
		return Shark().input(path)
	}
	return Stacks().input(path)
}

func (p Puzzle[C]) startsFile(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false // a pipe could not be read again
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	_, err = p.NewReader(f, path).Read()
	return err == nil
}

func (p Puzzle[C]) input(path string) (Workload, error) {
	f, err := os.Open(path)
	if err != nil {
		return Workload{}, err
	}
	defer f.Close()

	var set workload.Set[C]
	var differences []error
	hash := sha256.New()
	for r := p.NewReader(f, path); ; {
		c, err := r.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return Workload{}, err
		}
		answer, work := p.Oracle(c)
		if expected, ok := r.Expected(); ok && expected.Answer != answer {
			differences = append(differences, Difference(path, len(set.Cases)+1, expected, answer))
		}
		set.Cases, set.Answers, set.Work = append(set.Cases, c), append(set.Answers, answer), set.Work+work
		hash.Write([]byte(c.String()))
	}
	if len(differences) > 0 {
		return Workload{}, differences[0]
	}
	return Workload{
		Puzzle: p.Name, Name: "input", About: path, Size: len(set.Cases),
		Hash: func() string { return hex.EncodeToString(hash.Sum(nil)[:6]) },
		Load: func() *Set { return p.erase(set) },
	}, nil
}

// Difference is the finding that a file's expected answer is not the answer to its case, counted from 1.
func Difference(file string, number int, expected puzzle.Expectation, answer int) error {
	return exit.Findingf("%s:%d: case %d expects %d, but the answer is %d", file, expected.Line, number, expected.Answer, answer)
}
