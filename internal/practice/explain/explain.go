// Package explain replays the oracle's solution of a case, as text or as a page.
// Rows, columns, fish and pieces count from 1, as in the problems.
package explain

import (
	"bytes"
	_ "embed"
	"html/template"
)

// A Replay is a solution shown step by step, as frames of a square board.
type Replay struct {
	Title   string   `json:"title"`
	Legend  string   `json:"legend"`
	Colors  string   `json:"colors"` // what a page's colours mean
	Stage   string   `json:"stage"`  // what frames are counted in: turns or bites
	Size    int      `json:"size"`
	Ground  []Ground `json:"ground"` // row by row
	Frames  []Frame  `json:"frames"`
	Verdict string   `json:"verdict"` // the answer, and why
	Answer  int      `json:"answer"`
}

// A Ground is the colour of a cell.
type Ground string

// The colours.
const (
	White Ground = "white"
	Red   Ground = "red"
	Blue  Ground = "blue"
)

// A Frame is the board after one step.
type Frame struct {
	Heading string `json:"heading"`
	Caption string `json:"caption"`
	Spots   []Spot `json:"spots"` // none if the frame only says that steps are left out
	Stage   int    `json:"stage"` // its turn or bite
}

// A Spot is an occupied cell.
type Spot struct {
	Cell   int      `json:"cell"`
	Labels []string `json:"labels"` // from the bottom up
	Role   Role     `json:"role,omitempty"`
	Moved  int      `json:"moved,omitempty"` // how many of the top labels have just arrived
}

// A Role is why a spot stands out.
type Role string

// The roles.
const (
	Actor  Role = "actor"  // the shark, or where the mover is
	Target Role = "target" // a fish that the shark can reach
)

//go:embed replay.html
var pageTemplate string

// HTML returns r as a self-contained page with controls to step, play and jump.
func (r Replay) HTML() ([]byte, error) {
	var page bytes.Buffer
	err := template.Must(template.New("").Parse(pageTemplate)).Execute(&page, r)
	return page.Bytes(), err
}
