package ui

import (
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/boardbench/boardbench/internal/sys/seq"
)

// A Table holds rows of plain text. Each output format escapes the cells as it needs.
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
		t.addColumn(heading)
	}
	return t
}

func (t *Table) addColumn(heading string) {
	name, right := strings.CutSuffix(heading, ">")
	t.Header = append(t.Header, name)
	t.Left = append(t.Left, !right)
	for i := range t.Rows {
		t.Rows[i].Cells = append(t.Rows[i].Cells, "-")
	}
}

// Set puts cell under heading, in the row that starts with label. It adds that row and
// that column if t lacks them, with a dash in their other cells.
func (t *Table) Set(label, heading, cell string) {
	name := strings.TrimSuffix(heading, ">")
	if !slices.Contains(t.Header[1:], name) {
		t.addColumn(heading)
	}
	row := slices.IndexFunc(t.Rows, func(r Row) bool { return r.Cells[0] == label })
	if row < 0 {
		row = len(t.Rows)
		t.Add(append([]string{label}, slices.Repeat([]string{"-"}, len(t.Header)-1)...)...)
	}
	t.Rows[row].Cells[1+slices.Index(t.Header[1:], name)] = cell
}

// Add appends a row, with a cell for each heading.
func (t *Table) Add(cells ...string) { t.AddColored(Plain, cells...) }

// AddColored is like Add, and shows the row in colour c.
func (t *Table) AddColored(c Color, cells ...string) {
	t.Rows = append(t.Rows, Row{Cells: cells, Color: c})
}

const columnGap = "  "

// Text formats t in columns for a terminal. A first cell that is too long
// gets a line to itself, so that no name is truncated.
func (t *Table) Text(style Style) string {
	rows := append([]Row{{Cells: t.Header, Color: Faint}}, t.Rows...)
	widths := columnWidths(rows)
	var out strings.Builder
	for _, row := range rows {
		line := t.alignCells(row.Cells, widths)
		out.WriteString(style.Paint(row.Color, line) + "\n")
		out.WriteString(row.Below)
	}
	return out.String()
}

// columnWidths returns the width of each column of rows, which start with the header.
// It narrows the first column if the table would not fit in Columns.
func columnWidths(rows []Row) []int {
	const minFirstWidth = 16
	widths := make([]int, len(rows[0].Cells))
	for _, row := range rows {
		for i, cell := range row.Cells {
			widths[i] = max(widths[i], uniseg.StringWidth(oneLine(cell)))
		}
	}
	available := Columns
	for _, width := range widths[1:] {
		available -= len(columnGap) + width
	}
	widths[0] = min(widths[0], max(available, minFirstWidth))
	return widths
}

// alignCells pads cells to widths and joins them.
func (t *Table) alignCells(cells []string, widths []int) string {
	var line strings.Builder
	for i, cell := range cells {
		cell = oneLine(cell)
		padding := widths[i] - uniseg.StringWidth(cell)
		switch {
		case padding < 0:
			line.WriteString(cell + "\n" + strings.Repeat(" ", widths[i]))
		case t.Left[i]:
			line.WriteString(cell + strings.Repeat(" ", padding))
		default:
			line.WriteString(strings.Repeat(" ", padding) + cell)
		}
		line.WriteString(columnGap)
	}
	return strings.TrimRight(line.String(), " ")
}

// Markdown returns t as a GitHub table.
func (t *Table) Markdown() string {
	var out strings.Builder
	line := func(cells []string) {
		out.WriteString("| " + strings.Join(seq.Map(cells, EscapeMarkdown), " | ") + " |\n")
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

// wordJoiner is an invisible character that keeps GitHub from turning text into a mention or a link.
const wordJoiner = "&#8288;"

var markdownEscapes = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "$", `\$`,
	"&", "&amp;", "<", "&lt;", ">", "&gt;",
	"@", "@"+wordJoiner,
	"#", `\#`+wordJoiner,
	"://", ":"+wordJoiner+"//",
	"www.", "www"+wordJoiner+".",
)

// EscapeMarkdown returns Markdown that shows text as it is, on one line.
func EscapeMarkdown(text string) string { return markdownEscapes.Replace(oneLine(text)) }

var lineBreaks = strings.NewReplacer("\n", " ", "\t", " ")

func oneLine(text string) string { return lineBreaks.Replace(Clean(text)) }
