package flamegraph

import (
	"encoding/xml"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func newGraph(title string) *Graph {
	return &Graph{
		Title:       title,
		Subtitle:    title,
		Categories:  []Category{{title, "#fff"}},
		FormatValue: func(value int64) string { return strconv.FormatInt(value, 10) },
	}
}

func TestCalleesLieAboveTheirCallerWidestFirst(t *testing.T) {
	a, b, c, tiny := Frame{Name: "a"}, Frame{Name: "b"}, Frame{Name: "c"}, Frame{Name: "tiny"}
	g := newGraph("")
	g.Add([]Frame{a, c}, 100)
	g.Add([]Frame{a, b}, 100)
	g.Add([]Frame{b}, 400)
	g.Add([]Frame{b, tiny}, 1)
	g.Add([]Frame{b, c}, 399)
	want := []box{{b, 0, 0, 800}, {c, 1, 0, 399}, {a, 0, 800, 200}, {b, 1, 800, 100}, {c, 1, 900, 100}}
	if got := g.appendCallees(nil, &g.root, 0, 0); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAnyNameGivesWellFormedXML(t *testing.T) {
	const name = "<script>&\"'\x00\xff\ufffe"
	g := newGraph(name)
	g.Add([]Frame{{Name: name}}, 1)
	var svg struct {
		Tooltip string `xml:"svg>title"`
		Label   string `xml:"svg>text"`
	}
	if err := xml.Unmarshal([]byte(g.SVG()), &svg); err != nil {
		t.Fatal(err)
	}
	if want := "<script>&\"'\ufffd\ufffd\ufffd"; svg.Label != want || !strings.HasPrefix(svg.Tooltip, want) {
		t.Errorf("got %q, want %q", svg, want)
	}
}

func TestLabel(t *testing.T) {
	for name, want := range map[string]string{
		"vector.(*Frontier).listBites": "listBites",
		"main.run.func1":               "run.func1",
		"gcWriteBarrier":               "gcWriteBarrier",
	} {
		if got := label(name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
