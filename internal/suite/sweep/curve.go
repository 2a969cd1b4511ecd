package sweep

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/rank"
)

// A Curve is the rankings of one workload at each size.
type Curve struct {
	Dimension  string      `json:"dimension"`
	Puzzle     string      `json:"puzzle"`
	Workload   string      `json:"workload"`
	Points     []Point     `json:"points"`
	Crossovers []Crossover `json:"crossovers"`

	Labels []string `json:"-"` // of the implementations, in the order of their results
}

// A Point is the ranking at one size.
type Point struct {
	Size  int    `json:"size"`
	Label string `json:"-"`
	rank.Ranking
}

// A Crossover is where one implementation overtakes another. At any size in between, neither beats the other.
type Crossover struct {
	Winner    string `json:"winner"`
	Loser     string `json:"loser"`
	LosesUpTo int    `json:"loses_up_to"`
	WinsFrom  int    `json:"wins_from"`
}

// Title names c's puzzle and workload.
func (c Curve) Title() string { return c.Puzzle + "/" + c.Workload }

// SizeOf returns the size in r's name, or 0.
func (d Dimension) SizeOf(r *benchfmt.Result) int {
	size, _ := strconv.Atoi(benchfile.Part(r.Name, d.Key))
	return size
}

// labelOf marks a batch that repeats its workload's cases.
func (d Dimension) labelOf(r *benchfmt.Result) string {
	label := strconv.Itoa(d.SizeOf(r))
	for _, w := range suite.Workloads() {
		if d.Key == "batch" && w.Name == benchfile.Part(r.Name, "workload") && d.SizeOf(r) > w.Size && benchfile.Part(r.Name, "cases") == "" {
			return label + " (repeats)"
		}
	}
	return label
}

// Curves arranges results of d's family, which must all have a positive ns/case and come from one machine.
func (d Dimension) Curves(results []*benchfmt.Result, baseline string) (curves []Curve) {
	for _, group := range benchfile.GroupBy(results, ".name,/workload") {
		c := Curve{Dimension: d.Key, Puzzle: rank.PuzzleOf(group[0]), Workload: benchfile.Part(group[0].Name, "workload")}
		for _, samples := range benchfile.GroupBy(group, rank.ByLabel) {
			c.Labels = append(c.Labels, rank.LabelOf(samples[0]))
		}
		// A batch of repeated cases and one of distinct cases have one size, and are two points.
		for _, input := range benchfile.GroupBy(group, "/batch,/cases,/depth,/size,/pieces") {
			c.Points = append(c.Points, Point{d.SizeOf(input[0]), d.labelOf(input[0]), rank.Of(input, baseline)})
		}
		slices.SortStableFunc(c.Points, func(a, b Point) int { return cmp.Compare(a.Size, b.Size) })
		c.Crossovers = c.findCrossovers()
		curves = append(curves, c)
	}
	return curves
}

func (c Curve) findCrossovers() []Crossover {
	all := []Crossover{}
	for i, a := range c.Labels {
		for _, b := range c.Labels[:i] {
			leader, ledAt := "", 0
			for _, p := range c.Points {
				winner := p.winnerOf(a, b)
				if winner == "" {
					continue
				}
				if leader != "" && winner != leader {
					all = append(all, Crossover{Winner: winner, Loser: leader, LosesUpTo: ledAt, WinsFrom: p.Size})
				}
				leader, ledAt = winner, p.Size
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Crossover) int { return cmp.Compare(a.WinsFrom, b.WinsFrom) })
	return all
}

// winnerOf returns the one that beats the other, or "".
func (p Point) winnerOf(a, b string) string {
	switch first, second := p.Entry(a), p.Entry(b); {
	case first == nil || second == nil:
	case first.Beats(*second):
		return a
	case second.Beats(*first):
		return b
	}
	return ""
}

// Sentences names each crossover, or says that there is none.
func (c Curve) Sentences() (sentences []string) {
	for _, x := range c.Crossovers {
		sentences = append(sentences, fmt.Sprintf("Crossover: %s loses to %s at %s=%d, and beats it from %d.",
			x.Winner, x.Loser, c.Dimension, x.LosesUpTo, x.WinsFrom))
	}
	if len(sentences) == 0 {
		return []string{"No crossover: no implementation beats another at one size and loses at another."}
	}
	return sentences
}

// Overtakings lists the crossovers briefly. It is empty if there are none.
func (c Curve) Overtakings() string {
	var all []string
	for _, x := range c.Crossovers {
		all = append(all, fmt.Sprintf("%s overtakes %s at %d", x.Winner, x.Loser, x.WinsFrom))
	}
	return strings.Join(all, ", ")
}
