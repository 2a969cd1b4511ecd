package ui

import "strings"

// A Document is a sequence of tables and paragraphs that can be formatted for a terminal or as Markdown.
type Document struct{ blocks []block }

type block struct {
	title   string
	table   *Table
	lines   []string // each is wrapped on its own
	command string
}

// AddTable appends a table, with some lines below it.
func (d *Document) AddTable(title string, t *Table, below ...string) {
	d.blocks = append(d.blocks, block{title: title, table: t, lines: below})
}

// AddParagraph appends text. Each of lines starts a new line.
func (d *Document) AddParagraph(lines ...string) { d.blocks = append(d.blocks, block{lines: lines}) }

// AddCommand appends a paragraph followed by a shell command.
func (d *Document) AddCommand(text, command string) {
	d.blocks = append(d.blocks, block{lines: []string{text}, command: command})
}

// Text formats d for a terminal.
func (d Document) Text(style Style) string {
	var texts []string
	for _, b := range d.blocks {
		var text strings.Builder
		if b.table != nil {
			text.WriteString(style.Paint(Bold, oneLine(b.title)) + "\n")
			text.WriteString(b.table.Text(style))
		}
		for _, line := range b.lines {
			text.WriteString(Wrap(line))
		}
		if b.command != "" {
			text.WriteString("  " + oneLine(b.command) + "\n")
		}
		texts = append(texts, text.String())
	}
	return strings.Join(texts, "\n")
}

// Markdown formats d as Markdown.
func (d Document) Markdown() string {
	var paragraphs []string
	for _, b := range d.blocks {
		if b.table != nil {
			paragraphs = append(paragraphs, "### "+EscapeMarkdown(b.title)+"\n", b.table.Markdown())
		}
		for _, line := range b.lines {
			text := strings.TrimSpace(line + " " + b.command)
			paragraphs = append(paragraphs, EscapeMarkdown(text)+"\n")
		}
	}
	return strings.Join(paragraphs, "\n")
}
