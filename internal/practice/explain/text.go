package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/boardbench/boardbench/internal/cli/ui"
)

// Text returns r for a terminal. Colour only repeats what the characters say.
func (r Replay) Text(style ui.Style) string {
	var out strings.Builder
	legend := r.Legend
	if slices.ContainsFunc(r.Ground, func(g Ground) bool { return g != White }) {
		legend += " Cells are . white, r red and # blue."
	}
	if slices.ContainsFunc(r.Frames, func(f Frame) bool { return slices.ContainsFunc(f.Spots, Spot.stacked) }) {
		legend += " A stack shows its top piece, and + how many are under it."
	}
	out.WriteString(style.Paint(ui.Bold, r.Title) + "\n" + ui.Wrap(legend))
	for _, frame := range r.Frames {
		out.WriteString("\n" + style.Paint(ui.Bold, frame.Heading) + "\n")
		if frame.Caption != "" {
			out.WriteString(ui.Wrap(frame.Caption))
		}
		if len(frame.Spots) > 0 {
			out.WriteString(r.board(frame.Spots, style))
		}
	}
	return out.String() + "\n" + ui.Wrap(r.Verdict)
}

func (s Spot) stacked() bool { return len(s.Labels) > 1 }

// cellWidth holds the widest cell, "r10→+2", and twelve cells fit the terminal.
const cellWidth = 6

func (r Replay) board(spots []Spot, style ui.Style) string {
	var header, rows, stacks strings.Builder
	for row := range r.Size {
		fmt.Fprintf(&header, "%-*d", cellWidth, row+1)
		var line strings.Builder
		for col := range r.Size {
			spot := Spot{Cell: row*r.Size + col}
			if i := slices.IndexFunc(spots, func(s Spot) bool { return s.Cell == spot.Cell }); i >= 0 {
				spot = spots[i]
			}
			line.WriteString(cellText(r.Ground[spot.Cell], spot, style))
			if spot.stacked() {
				fmt.Fprintf(&stacks, "   stack on %s: %s\n", place(row+1, col+1), strings.Join(spot.Labels, " "))
			}
		}
		rowNumber := style.Paint(ui.Faint, fmt.Sprintf("%2d", row+1))
		fmt.Fprintf(&rows, "%s %s\n", rowNumber, strings.TrimRight(line.String(), " "))
	}
	return "   " + style.Paint(ui.Faint, strings.TrimSpace(header.String())) + "\n" + rows.String() + stacks.String()
}

func cellText(ground Ground, spot Spot, style ui.Style) string {
	floor, floorColor := ".", ui.Faint
	switch {
	case ground == Red:
		floor, floorColor = "r", ui.Red
	case ground == Blue:
		floor, floorColor = "#", ui.Blue
	case len(spot.Labels) > 0:
		floor = ""
	}
	label, color := "", ui.Plain
	if len(spot.Labels) > 0 {
		label = spot.Labels[len(spot.Labels)-1]
	}
	if spot.stacked() {
		label += fmt.Sprint("+", len(spot.Labels)-1)
	}
	switch spot.Role {
	case Actor:
		color = ui.Yellow
	case Target:
		label, color = label+"*", ui.Green
	}
	padding := strings.Repeat(" ", cellWidth-len([]rune(floor+label)))
	return style.Paint(floorColor, floor) + style.Paint(color, label) + padding
}
