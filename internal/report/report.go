// Package report turns Go benchmark files into an HTML page, the same page in Markdown, and SVG charts.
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

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/chart"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite/profile"
	"github.com/boardbench/boardbench/internal/suite/rank"
	"github.com/boardbench/boardbench/internal/sys/atomicfile"
)

// A Section is the part of the report on one subject.
type Section struct {
	Title, Intro string
	Notes        []string
	Cards        []Card
	Width        width // how wide its cards must be to fit their tables
}

// isEmpty reports whether s has no results to show.
func (s Section) isEmpty() bool { return len(s.Cards) == 0 }

// A width is a class in the page's style sheet.
type width string

const (
	halfPage  width = "half"
	wholePage width = "wide"
)

// A page is the whole report.
type page struct {
	Warnings, Findings []string
	Configurations     *ui.Table // nil if there is only one
	ConfigurationsNote string
	Sections           []Section
}

// A Card is a table of one machine's figures, and perhaps a chart of them.
type Card struct {
	Title   string
	Machine string
	Table   *ui.Table // nil if it has only a picture
	Notes   []string
	svg     string
	file    string
}

// SVG returns the card's chart, in which package chart has escaped all text.
func (c Card) SVG() template.HTML { return template.HTML(c.svg) }

// Heading names the card and, if there are several, its machine.
func (c Card) Heading() string { return joinLabels(c.Title, c.Machine) }

// joinLabels puts a separator between two labels, either of which may be empty.
func joinLabels(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + " · " + second
}

// A builder makes the report's findings and sections.
type builder struct {
	machines []*machine
	profiles []profile.Summary
	known    []impl.Implementation
	impls    []string        // the baseline first; an implementation's index selects its colour
	files    map[string]bool // the chart file names in use
}

// Make returns the files of the report, in dir. impls are the known implementations, the baseline first.
func Make(
	runs []*benchfile.File, profiles []profile.Summary, dir string, impls []impl.Implementation,
) ([]atomicfile.File, error) {
	machines, err := groupByMachine(runs)
	if err != nil {
		return nil, err
	}
	b := &builder{machines: machines, profiles: profiles, known: impls, files: map[string]bool{}}
	for _, im := range impls {
		b.impls = append(b.impls, im.Name)
	}
	b.impls = slices.Insert(b.impls, 1, rank.PlainC)
	p := page{
		Configurations:     b.configurationTable(),
		ConfigurationsNote: configurationsNote,
		Findings:           b.findings(),
		Sections:           slices.DeleteFunc(b.sections(), Section.isEmpty),
	}
	for _, run := range runs {
		if run.Failure != nil {
			p.Warnings = append(p.Warnings, run.Failure.Error())
		}
		p.Warnings = append(p.Warnings, run.Warnings...)
	}

	var html bytes.Buffer
	if err := template.Must(template.New("").Parse(pageTemplate)).Execute(&html, p); err != nil {
		return nil, err
	}
	files := []atomicfile.File{
		{Path: filepath.Join(dir, "index.html"), Data: []byte(ui.Clean(html.String()))},
		{Path: filepath.Join(dir, "report.md"), Data: p.markdown()},
	}
	for _, section := range p.Sections {
		for _, card := range section.Cards {
			if card.svg != "" {
				files = append(files, atomicfile.File{Path: filepath.Join(dir, card.file), Data: []byte(card.svg)})
			}
		}
	}
	return files, nil
}

//go:embed page.html
var pageTemplate string

// cards collects each machine's cards, and puts those with the same title next to each other.
// kind starts the names of their chart files.
func (b *builder) cards(kind string, ofMachine func(*machine) []Card) (cards []Card) {
	order := map[string]int{}
	for _, m := range b.machines {
		for _, card := range ofMachine(m) {
			if _, seen := order[card.Title]; !seen {
				order[card.Title] = len(order)
			}
			card.Machine = m.label
			card.file = b.fileName(kind + "-" + card.Title)
			cards = append(cards, card)
		}
	}
	slices.SortStableFunc(cards, func(x, y Card) int { return order[x.Title] - order[y.Title] })
	return cards
}

var unsafeInName = regexp.MustCompile(`[^a-z0-9]+`)

// fileName returns an unused file name for the chart with the given title.
func (b *builder) fileName(title string) string {
	slug := unsafeInName.ReplaceAllString(strings.ToLower(title), "-")
	stem := fmt.Sprintf("%.60s", strings.Trim(slug, "-"))
	name := stem + ".svg"
	for n := 2; b.files[name]; n++ {
		name = fmt.Sprintf("%s-%d.svg", stem, n)
	}
	b.files[name] = true
	return name
}

// styleOf returns an implementation's style, which is the same in every chart.
func (b *builder) styleOf(impl string) chart.Style {
	if !slices.Contains(b.impls, impl) {
		b.impls = append(b.impls, impl)
	}
	return chart.Style(slices.Index(b.impls, impl))
}

func (p page) markdown() []byte {
	out := bytes.NewBufferString("# boardbench report\n")
	for _, warning := range p.Warnings {
		fmt.Fprintf(out, "\n> %s\n", ui.EscapeMarkdown(warning))
	}
	if p.Configurations != nil {
		fmt.Fprintf(out, "\n%s\n%s\n", p.Configurations.Markdown(), p.ConfigurationsNote)
	}
	if len(p.Findings) > 0 {
		out.WriteString("\n")
	}
	for _, finding := range p.Findings {
		fmt.Fprintf(out, "- %s\n", ui.EscapeMarkdown(finding))
	}
	for _, section := range p.Sections {
		fmt.Fprintf(out, "\n## %s\n", section.Title)
		for _, paragraph := range append([]string{section.Intro}, section.Notes...) {
			fmt.Fprintf(out, "\n%s\n", ui.EscapeMarkdown(paragraph))
		}
		for _, card := range section.Cards {
			if heading := card.Heading(); heading != "" {
				fmt.Fprintf(out, "\n### %s\n", ui.EscapeMarkdown(heading))
			}
			if card.svg != "" {
				fmt.Fprintf(out, "\n![%s](%s)\n", ui.EscapeMarkdown(section.Title+": "+card.Title), card.file)
			}
			if card.Table != nil {
				fmt.Fprintf(out, "\n%s", card.Table.Markdown())
			}
			for _, note := range card.Notes {
				fmt.Fprintf(out, "\n%s\n", ui.EscapeMarkdown(note))
			}
		}
	}
	return out.Bytes()
}
