// Package workload holds the named, seeded sets of cases that benchmarks time.
//
// The cases are embedded with their answers, so that a set loads in about a
// millisecond however costly it was to find. The program in gen writes them.
package workload

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/boardbench/boardbench/internal/cases/draw"
	"github.com/boardbench/boardbench/puzzle"
)

//go:generate go run ./gen

// Each file is a line that gives the total work, then each case and its answer.
//
//go:embed data
var data embed.FS

// A Workload is a kind of case, and a fixed set of that kind. Get one from
// Shark or Stacks, or by its name from SharkNamed or StacksNamed.
type Workload[C puzzle.Case] struct {
	Name  string // unique across both puzzles
	About string
	Size  int    // the number of cases in its set
	Seed  uint64 // its set is the first Size cases of Generate(Seed)

	draw      func(*rand.Rand) C
	newReader func(io.Reader, string) puzzle.Reader[C]
}

// A Set is cases with their answers.
type Set[C puzzle.Case] struct {
	Cases   []C
	Answers []int
	Work    int // the oracle's total of states for shark, or of turns for stacks
}

// Repeat returns whole copies of s, which must not be empty: enough to hold at least size cases.
func (s Set[C]) Repeat(size int) Set[C] {
	copies := (size + len(s.Cases) - 1) / len(s.Cases)
	return Set[C]{
		Cases:   slices.Repeat(s.Cases, copies),
		Answers: slices.Repeat(s.Answers, copies),
		Work:    s.Work * copies,
	}
}

// Load returns a fresh copy of w's set.
func (w Workload[C]) Load() Set[C] {
	set := Set[C]{Cases: make([]C, 0, w.Size), Answers: make([]int, 0, w.Size)}
	text := bytes.NewReader(w.text())
	_, err := fmt.Fscanf(text, "work: %d\n", &set.Work)
	for r := w.newReader(text, w.Name); err == nil; {
		var c C
		c, err = r.Read()
		if err == nil {
			expected, _ := r.Expected()
			set.Cases = append(set.Cases, c)
			set.Answers = append(set.Answers, expected.Answer)
		}
	}
	if !errors.Is(err, io.EOF) {
		panic(err) // the text is compiled in
	}
	return set
}

// Hash identifies w's set. Times are comparable only if their hashes agree.
func (w Workload[C]) Hash() string {
	sum := sha256.Sum256(w.text())
	return hex.EncodeToString(sum[:6])
}

// Generate yields cases of w's kind without end, the same for the same seed.
func (w Workload[C]) Generate(seed uint64) iter.Seq[C] {
	return func(yield func(C) bool) {
		for r := draw.Seeded(seed); ; {
			if !yield(w.draw(r)) {
				return
			}
		}
	}
}

func (w Workload[C]) text() []byte {
	text, err := data.ReadFile("data/" + w.Name + ".txt")
	if err != nil {
		panic(err) // w did not come from this package
	}
	return text
}
