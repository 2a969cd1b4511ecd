// Package report turns Go benchmark files into a page, its Markdown twin and SVG charts.
package report

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/report/chart"
	"github.com/boardbench/boardbench/internal/sys/atomicfile"
)

// A Section is cards on one subject.
type Section struct {
	Title, Intro string
	Cards        []Card
	Wide         bool // its tables need the page's whole width
}

// A Card is a table of one machine's figures, and perhaps a chart of them.
type Card struct {
	Title   string
	Machine string
	Table   *ui.Table
	svg     string
	file    string
}

// SVG returns the card's chart, in which package chart has escaped all text.
func (c Card) SVG() template.HTML { return template.HTML(c.svg) }

// Heading names the card and, if there are several, its machine.
func (c Card) Heading() string { return joinWords(c.Title, c.Machine) }

func joinWords(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + " · " + second
}

// A builder makes sections.
type builder struct {
	machines []*machine
	impls    []string // the first is the baseline, and a place here fixes a colour
	files    map[string]bool
}

// Write reads every file before it writes anything, so that bad input leaves an
// earlier report whole. impls names the known implementations, the baseline first.
func Write(paths []string, dir string, impls []string) error {
	machines, err := readMachines(paths)
	if err != nil {
		return err
	}
	b := &builder{machines: machines, impls: slices.Insert(slices.Clone(impls), 1, outsideBaseline), files: map[string]bool{}}
	sections := slices.DeleteFunc(b.sections(), func(s Section) bool { return len(s.Cards) == 0 })

	var page bytes.Buffer
	if err := template.Must(template.New("").Parse(pageTemplate)).Execute(&page, sections); err != nil {
		return err
	}
	files := []atomicfile.File{
		{Path: filepath.Join(dir, "index.html"), Data: page.Bytes()},
		{Path: filepath.Join(dir, "report.md"), Data: markdown(sections)},
	}
	for _, section := range sections {
		for _, card := range section.Cards {
			if card.svg != "" {
				files = append(files, atomicfile.File{Path: filepath.Join(dir, card.file), Data: []byte(card.svg)})
			}
		}
	}
	return atomicfile.WriteAll(files...)
}

//go:embed page.html
var pageTemplate string

// outsideBaseline is the name under which the plain C solvers are recorded.
const outsideBaseline = "c"

// cards gathers each machine's cards, and sets those with one title next to each other.
func (b *builder) cards(kind string, ofMachine func(*machine) []Card) (cards []Card) {
	var titles []string
	for _, m := range b.machines {
		for _, card := range ofMachine(m) {
			if !slices.Contains(titles, card.Title) {
				titles = append(titles, card.Title)
			}
			card.Machine, card.file = m.label, b.fileName(kind+"-"+card.Title)
			cards = append(cards, card)
		}
	}
	slices.SortStableFunc(cards, func(x, y Card) int { return slices.Index(titles, x.Title) - slices.Index(titles, y.Title) })
	return cards
}

var unsafeInName = regexp.MustCompile(`[^a-z0-9]+`)

func (b *builder) fileName(title string) string {
	stem := fmt.Sprintf("%.60s", strings.Trim(unsafeInName.ReplaceAllString(strings.ToLower(title), "-"), "-"))
	name := stem + ".svg"
	for n := 2; b.files[name]; n++ {
		name = fmt.Sprintf("%s-%d.svg", stem, n)
	}
	b.files[name] = true
	return name
}

func (b *builder) look(impl string) chart.Look {
	if !slices.Contains(b.impls, impl) {
		b.impls = append(b.impls, impl)
	}
	return chart.Look(slices.Index(b.impls, impl))
}

func markdown(sections []Section) []byte {
	out := bytes.NewBufferString("# boardbench report\n")
	for _, section := range sections {
		fmt.Fprintf(out, "\n## %s\n\n%s\n", section.Title, ui.EscapeMarkdown(section.Intro))
		for _, card := range section.Cards {
			if heading := card.Heading(); heading != "" {
				fmt.Fprintf(out, "\n### %s\n", ui.EscapeMarkdown(heading))
			}
			if card.svg != "" {
				fmt.Fprintf(out, "\n![%s](%s)\n", ui.EscapeMarkdown(section.Title+": "+card.Title), card.file)
			}
			fmt.Fprintf(out, "\n%s", card.Table.Markdown())
		}
	}
	return out.Bytes()
}
