package suite

import (
	"fmt"
	"strings"

	"github.com/boardbench/boardbench/puzzle"
	"github.com/boardbench/boardbench/workload"
)

// Cases are a workload in a form that can be sent to another process. They include the answers, as the oracle is slow.
type Cases struct {
	Puzzle           puzzle.Name
	Name, Parameters string
	Text             string // in judge format
	Answers          []int
	Work             float64
}

// Cases returns w's cases.
func (w Workload) Cases() Cases {
	set := w.Load()
	var text strings.Builder
	for i := range set.Answers {
		text.WriteString(set.Text(i))
	}
	return Cases{w.Puzzle, w.Name, w.Parameters, text.String(), set.Answers, set.Work}
}

// Workload returns a workload that has c and can be loaded, but has no hash.
func (c Cases) Workload() (Workload, error) {
	parse := Stacks().parseCases
	if c.Puzzle == puzzle.Shark {
		parse = Shark().parseCases
	}
	set, err := parse(c)
	load := func() *Set { return set }
	return Workload{Puzzle: c.Puzzle, Name: c.Name, Parameters: c.Parameters, Size: len(c.Answers), Load: load}, err
}

func (p Puzzle[C]) parseCases(c Cases) (*Set, error) {
	cases := make([]C, 0, len(c.Answers))
	err := p.forEachCase(strings.NewReader(c.Text), c.Name, func(fc FileCase[C]) { cases = append(cases, fc.Case) })
	if err == nil && len(cases) != len(c.Answers) {
		err = fmt.Errorf("%d cases have %d answers", len(cases), len(c.Answers))
	}
	set := p.newSet(workload.Set[C]{Cases: cases, Answers: c.Answers})
	set.Work = c.Work
	return set, err
}
