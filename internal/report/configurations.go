package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/boardbench/boardbench/internal/benchfile"
	"github.com/boardbench/boardbench/internal/cli/ui"
	"github.com/boardbench/boardbench/internal/suite/rank"
	"github.com/boardbench/boardbench/internal/sys/seq"
)

const configurationsNote = "The columns were measured apart, so their times are not paired: " +
	"a difference between them includes that between the machines, or the drift of one."

// configurations puts the settings that differ and the median times of all machines side by side.
// It returns nil if there is only one.
func (b *builder) configurations() *Card {
	if len(b.machines) < 2 {
		return nil
	}
	headings := []string{"configuration"}
	for i := range b.machines {
		headings = append(headings, fmt.Sprintf("#%d>", i+1))
	}
	t := ui.NewTable(headings...)
	addIfVaries := func(name string, valueOf func(*machine) string) {
		values := seq.Map(b.machines, func(m *machine) string { return cmp.Or(valueOf(m), "-") })
		if len(seq.Distinct(values)) > 1 {
			t.Add(append([]string{name}, values...)...)
		}
	}
	addIfVaries("files", func(m *machine) string { return strings.Join(m.files, ", ") })
	for _, key := range describedKeys {
		addIfVaries(key, func(m *machine) string { return m.config[key] })
	}
	addIfVaries("other settings", func(m *machine) string { return m.setting })

	for i, m := range b.machines {
		results := slices.Concat(m.of(throughput), m.of(other))
		hasVariants := slices.Contains(benchfile.Varying(results), "variant")
		for _, samples := range benchfile.GroupBy(results, "pkg,.fullname,variant") {
			name, time := nameAndTime(samples)
			if hasVariants { // the variant of a whole machine is among its settings
				name = joinLabels(name, samples[0].GetConfig("variant"))
			}
			t.Set(name, headings[1+i], time)
		}
	}
	return &Card{Table: t, Notes: []string{configurationsNote}}
}

// nameAndTime names a row, and gives its time: that of a case if it is one of the suite's, or else of an op.
func nameAndTime(samples []*benchfmt.Result) (name, time string) {
	first, unit := samples[0], "ns/op"
	name = joinLabels(first.GetConfig("pkg"), first.Name.String())
	if familyOf(first) == throughput {
		name, unit = rank.TitleOf(first)+" "+benchfile.Part(first.Name, "impl"), "ns/case"
	}
	if s, ok := benchfile.Summarize(samples, unit); ok {
		return name, ui.Time(s.Median) + " " + s.Spread()
	}
	return name, "-"
}
