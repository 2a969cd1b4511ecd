// Package report turns Go benchmark files into an HTML page, the same page in Markdown, and SVG charts.
package report

import (
	"bytes"
	"cmp"
	_ "embed"
	html "html/template"
	"path/filepath"
	"slices"
	text "text/template"

	"github.com/boardbench/boardbench/impl"
	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite/profile"
	"github.com/boardbench/boardbench/internal/suite/rank"
	"github.com/boardbench/boardbench/internal/sys/atomicfile"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

var (
	//go:embed page.html
	htmlTemplate string
	//go:embed page.md
	markdownTemplate string
)

// A page is the whole report.
type page struct {
	Warnings       []string
	Configurations *Card // nil if there is only one
	Summary        Section
	Sections       []Section
}

// Make returns the files of the report, in dir. impls are the known implementations, the baseline first.
func Make(
	runs []*benchfile.File, profiles []profile.Summary, dir string, impls []impl.Implementation,
) ([]atomicfile.File, error) {
	machines, err := groupByMachine(runs, impls[0].Name)
	if err != nil {
		return nil, err
	}
	b := &builder{machines: machines, known: impls, charts: map[string]string{}}
	b.impls = seq.Map(impls, func(im impl.Implementation) string { return im.Name })
	b.impls = slices.Insert(b.impls, 1, rank.PlainC)
	sections := slices.Concat(
		[]Section{b.speed(), b.ladder(), b.memo(), b.plainC(), b.allocations(), b.memory(), b.collector()},
		b.sweeps(),
		[]Section{b.profiles(profiles), b.latency(), b.variants(), b.others(), b.method(), b.recommendation()})
	p := page{
		Configurations: b.configurations(),
		Summary:        b.summary(),
		Sections:       slices.DeleteFunc(sections, func(s Section) bool { return len(s.Cards) == 0 }),
	}
	for _, run := range runs {
		if run.Failure != nil {
			p.Warnings = append(p.Warnings, run.Failure.Error())
		}
		p.Warnings = append(p.Warnings, run.Warnings...)
	}

	var index, markdown bytes.Buffer
	htmlPage := html.New("").Funcs(html.FuncMap{"hasLongWord": longWord.MatchString})
	markdownPage := text.New("").Funcs(text.FuncMap{"escape": ui.EscapeMarkdown})
	err = cmp.Or(
		html.Must(htmlPage.Parse(htmlTemplate)).Execute(&index, p),
		text.Must(markdownPage.Parse(markdownTemplate)).Execute(&markdown, p))
	files := []atomicfile.File{
		{Path: filepath.Join(dir, "index.html"), Data: []byte(ui.Clean(index.String()))},
		{Path: filepath.Join(dir, "report.md"), Data: markdown.Bytes()},
	}
	for name, svg := range b.charts {
		files = append(files, atomicfile.File{Path: filepath.Join(dir, name), Data: []byte(svg)})
	}
	return files, err
}
