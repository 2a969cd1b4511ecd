package ui

import (
	"strings"

	"github.com/rivo/uniseg"
)

// A Table is rows of plain text. It escapes its cells for each form it takes.
type Table struct {
	Header []string
	Rows   []Row
	Left   []bool // whether each column is aligned left
}

// A Row is one line of a Table.
type Row struct {
	Cells []string
	Color Color
	Below string // whole lines that a terminal shows under it
}

// NewTable starts a table. A heading that ends in ">" aligns its column right.
func NewTable(headings ...string) *Table {
	t := new(Table)
	for _, heading := range headings {
		name, right := strings.CutSuffix(heading, ">")
		t.Header, t.Left = append(t.Header, name), append(t.Left, !right)
	}
	return t
}

// Add appends a row, with a cell for each heading.
func (t *Table) Add(cells ...string) { t.AddColored(Plain, cells...) }

// AddColored is Add for a row that stands out.
func (t *Table) AddColored(c Color, cells ...string) {
	t.Rows = append(t.Rows, Row{Cells: cells, Color: c})
}

// Text lays t out in columns. A first cell too long for the terminal gets a
// line to itself, so that no name is ever cut short.
func (t *Table) Text(style Style) string {
	const gap, narrowest = "  ", 16
	rows := append([]Row{{Cells: t.Header, Color: Faint}}, t.Rows...)
	widths := make([]int, len(t.Header))
	for _, row := range rows {
		for i, cell := range row.Cells {
			widths[i] = max(widths[i], uniseg.StringWidth(oneLine(cell)))
		}
	}
	room := Columns
	for _, width := range widths[1:] {
		room -= len(gap) + width
	}
	widths[0] = min(widths[0], max(room, narrowest))

	var out strings.Builder
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row.Cells {
			cell = oneLine(cell)
			switch spare := widths[i] - uniseg.StringWidth(cell); {
			case spare < 0:
				line.WriteString(cell + "\n" + strings.Repeat(" ", widths[i]))
			case t.Left[i]:
				line.WriteString(cell + strings.Repeat(" ", spare))
			default:
				line.WriteString(strings.Repeat(" ", spare) + cell)
			}
			line.WriteString(gap)
		}
		out.WriteString(style.Paint(row.Color, strings.TrimRight(line.String(), " ")) + "\n" + row.Below)
	}
	return out.String()
}

// Markdown returns t as a GitHub table.
func (t *Table) Markdown() string {
	var out strings.Builder
	line := func(cells []string) {
		for _, cell := range cells {
			out.WriteString("| " + EscapeMarkdown(cell) + " ")
		}
		out.WriteString("|\n")
	}
	line(t.Header)
	for _, left := range t.Left {
		if left {
			out.WriteString("|---")
		} else {
			out.WriteString("|--:")
		}
	}
	out.WriteString("|\n")
	for _, row := range t.Rows {
		line(row.Cells)
	}
	return out.String()
}

// A word joiner after "@", "#" and the like keeps GitHub from making a mention or a link.
var markdownEscapes = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "$", `\$`,
	"&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "@&#8288;", "#", `\#&#8288;`, "://", ":&#8288;//", "www.", "www&#8288;.")

// EscapeMarkdown returns Markdown that shows text as it is, on one line.
func EscapeMarkdown(text string) string { return markdownEscapes.Replace(oneLine(text)) }

var lineBreaks = strings.NewReplacer("\n", " ", "\t", " ")

func oneLine(text string) string { return lineBreaks.Replace(Clean(text)) }
