package report

import (
	"cmp"
	"fmt"
	"html/template"
	"regexp"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/chart"
	"github.com/boardbench/boardbench/internal/cli/ui"
)

// A Section answers one question. At first it shows only its answers, and the cards with the first title.
type Section struct {
	Question string
	Answers  []string
	Caption  string   // how to read its charts
	Notes    []string // folded
	Cards    []Card
	IsFolded bool // all its cards are
}

// A Card is a table of one machine's figures, a chart of them, or both.
type Card struct {
	Title, Machine string
	Table          *ui.Table
	Notes          []string
	SVG            template.HTML // package chart has escaped all its text
	File           string        // of the chart
	IsWide         bool
}

// Heading names the card and, if there are several, its machine.
func (c Card) Heading() string { return joinLabels(c.Title, c.Machine) }

func (s Section) shows(c Card) bool { return !s.IsFolded && c.Title == s.Cards[0].Title }

// Shown returns the cards that are not folded. Those that have a chart lack their table.
func (s Section) Shown() (cards []Card) {
	for _, c := range s.Cards {
		if s.shows(c) {
			if c.SVG != "" {
				c.Table, c.Notes = nil, nil
			}
			cards = append(cards, c)
		}
	}
	return cards
}

// Folded returns what Shown leaves out.
func (s Section) Folded() (cards []Card) {
	for _, c := range s.Cards {
		if !s.shows(c) {
			cards = append(cards, c)
		} else if c.SVG != "" && c.Table != nil {
			c.SVG = ""
			cards = append(cards, c)
		}
	}
	return cards
}

var (
	notInSlug = regexp.MustCompile(`[^a-z0-9]+`)
	longWord  = regexp.MustCompile(`\S{24}`) // which may have to be broken on a phone
)

func slug(title string) string {
	return fmt.Sprintf("%.60s", strings.Trim(notInSlug.ReplaceAllString(strings.ToLower(title), "-"), "-"))
}

// Anchor returns the section's name in links, which is the one that GitHub gives its heading.
func (s Section) Anchor() string { return slug(s.Question) }

// joinLabels puts a separator between two labels, either of which may be empty.
func joinLabels(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + " · " + second
}

// A builder makes the report's sections.
type builder struct {
	machines []*machine
	known    []impl.Implementation
	impls    []string          // the baseline first; an implementation's index selects its colour
	charts   map[string]string // by file name
}

// fill adds each machine's answer and cards to s, and puts the cards with the same title next to each other.
// kind starts the names of their chart files.
func (b *builder) fill(s Section, kind string, ofMachine func(*machine) (answer string, cards []Card)) Section {
	order := map[string]int{}
	for _, m := range b.machines {
		answer, cards := ofMachine(m)
		if answer != "" {
			s.Answers = append(s.Answers, joinLabels(m.label, answer))
		}
		for _, card := range cards {
			order[card.Title] = cmp.Or(order[card.Title], len(order)+1)
			card.Machine = m.label
			s.Cards = append(s.Cards, b.withFile(kind, card))
		}
	}
	slices.SortStableFunc(s.Cards, func(x, y Card) int { return order[x.Title] - order[y.Title] })
	return s
}

// withFile gives c's chart, if it has one, an unused file name.
func (b *builder) withFile(kind string, c Card) Card {
	if c.SVG == "" {
		return c
	}
	stem := slug(kind + "-" + c.Title)
	c.File = stem + ".svg"
	for n := 2; b.charts[c.File] != ""; n++ {
		c.File = fmt.Sprintf("%s-%d.svg", stem, n)
	}
	b.charts[c.File] = string(c.SVG)
	return c
}

// styleOf returns an implementation's style, which is the same in every chart.
func (b *builder) styleOf(name string) chart.Style {
	if !slices.Contains(b.impls, name) {
		b.impls = append(b.impls, name)
	}
	return chart.Style(slices.Index(b.impls, name))
}

// ratioCard returns a card with a chart of ratios. subject names their baseline.
func (m *machine) ratioCard(title, subject string, bars []chart.Bar, t *ui.Table) Card {
	frame := chart.Frame{Title: title, Subtitle: joinLabels(m.label, subject+", log scale")}
	return Card{Title: title, Table: t, SVG: chart.RatioBars(frame, bars)}
}

// ratioBar returns the bar of a ratio, which starts at from. A loss of under 1% is not worth a mark.
func ratioBar(label string, ratio benchfile.Summary, from float64, style chart.Style) chart.Bar {
	bar := chart.Bar{Label: label, Text: ratio.Times(), From: from, Value: from * ratio.Median, Style: style}
	highest := ratio.Median
	if interval := ratio.Interval; interval != nil {
		bar.Low, bar.High, highest = from*interval.Low, from*interval.High, interval.High
	}
	bar.IsLoss = highest < 0.99
	return bar
}
