package sweep

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/suite"
	"github.com/boardbench/boardbench/internal/suite/rank"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

// A Curve holds the rankings of one workload at each size.
type Curve struct {
	Dimension string `json:"dimension"`
	rank.Subject
	Points     []Point     `json:"points"`
	Crossovers []Crossover `json:"crossovers"`

	Labels []string `json:"-"` // the implementations, in the order of their results
}

// A Point is the ranking at one size.
type Point struct {
	Size  int    `json:"size"`
	Label string `json:"-"`
	rank.Ranking
}

// A Crossover is a range of sizes in which one implementation overtakes another.
// At the sizes strictly between its ends, neither beats the other.
type Crossover struct {
	Winner    string `json:"winner"`
	Loser     string `json:"loser"`
	LosesUpTo int    `json:"loses_up_to"`
	WinsFrom  int    `json:"wins_from"`
}

// SizeOf returns the size in r's name, or 0.
func (d Dimension) SizeOf(r *benchfmt.Result) int {
	size, _ := strconv.Atoi(benchfile.Part(r.Name, d.Key))
	return size
}

// labelOf returns r's size as text, marked if the batch is so large that it repeats the workload's cases.
func (d Dimension) labelOf(r *benchfmt.Result) string {
	size, name := d.SizeOf(r), benchfile.Part(r.Name, "workload")
	w, isNamed := seq.Find(suite.Workloads(), func(w suite.Workload) bool { return w.Name == name })
	if d.Key == "batch" && benchfile.Part(r.Name, "cases") == "" && isNamed && size > w.Size {
		return fmt.Sprint(size, " (repeats)")
	}
	return strconv.Itoa(size)
}

// Curves groups results of d's family by workload. They must all have a positive ns/case and come from one machine.
func (d Dimension) Curves(results []*benchfmt.Result, baseline string) (curves []Curve) {
	for _, group := range rank.ByWorkload(results) {
		c := Curve{Dimension: d.Key, Subject: rank.SubjectOf(group[0])}
		for _, samples := range benchfile.GroupBy(group, rank.ByLabel) {
			c.Labels = append(c.Labels, rank.LabelOf(samples[0]))
		}
		// A batch of repeated cases and one of distinct cases are separate points, even at the same size.
		for _, input := range benchfile.GroupBy(group, "/batch,/cases,/depth,/size,/pieces,/threads") {
			ranking := rank.NewRanking(input, baseline)
			point := Point{Size: d.SizeOf(input[0]), Label: d.labelOf(input[0]), Ranking: ranking}
			c.Points = append(c.Points, point)
		}
		slices.SortStableFunc(c.Points, func(a, b Point) int { return cmp.Compare(a.Size, b.Size) })
		c.Crossovers = c.findCrossovers()
		if d.Key == ThreadsKey {
			c.setScaling()
		}
		curves = append(curves, c)
	}
	return curves
}

// findCrossovers returns the crossovers of every two implementations, ordered by size.
func (c Curve) findCrossovers() []Crossover {
	all := []Crossover{} // not nil, so that JSON has [] instead of null
	for i, a := range c.Labels {
		for _, b := range c.Labels[:i] {
			all = append(all, c.crossoversOf(a, b)...)
		}
	}
	slices.SortStableFunc(all, func(a, b Crossover) int { return cmp.Compare(a.WinsFrom, b.WinsFrom) })
	return all
}

// crossoversOf returns each change of winner between implementations a and b. It skips ties.
func (c Curve) crossoversOf(a, b string) []Crossover {
	var (
		found      []Crossover
		lastWinner string
		lastSize   int // at which lastWinner won
	)
	for _, p := range c.Points {
		winner := p.winnerOf(a, b)
		if winner == "" {
			continue
		}
		if lastWinner != "" && winner != lastWinner {
			found = append(found, Crossover{Winner: winner, Loser: lastWinner, LosesUpTo: lastSize, WinsFrom: p.Size})
		}
		lastWinner = winner
		lastSize = p.Size
	}
	return found
}

// winnerOf returns whichever of a and b beats the other, or "" if they tie or one is missing.
func (p Point) winnerOf(a, b string) string {
	entryA, entryB := p.Entry(a), p.Entry(b)
	switch {
	case entryA == nil || entryB == nil:
	case entryA.IsFasterThan(*entryB):
		return a
	case entryB.IsFasterThan(*entryA):
		return b
	}
	return ""
}

// CrossoverSentences returns a sentence for each crossover, or one that says that there is none.
func (c Curve) CrossoverSentences() (sentences []string) {
	for _, x := range c.Crossovers {
		sentences = append(sentences, fmt.Sprintf("Crossover: %s loses to %s at %s=%d, and beats it from %d.",
			x.Winner, x.Loser, c.Dimension, x.LosesUpTo, x.WinsFrom))
	}
	if len(sentences) == 0 {
		return []string{"No crossover: no implementation beats another at one size and loses at another."}
	}
	return sentences
}
